"""Users' words as text in a terminal, a page or a drawing."""

import html
import re

# Control characters, direction overrides, and what XML or UTF-8 cannot hold.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def visible(text: str) -> str:
    """The text with each unsafe character spelt as Python would."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def escape(text: str) -> str:
    return html.escape(visible(text))


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"


def element(name: str, *children: str, **attributes: object) -> str:
    """An HTML or SVG element. `children` are markup, so text goes through `escape` first."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(str(value))}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{''.join(children)}</{name}>"
