"""HTML and SVG in which users' words stay text."""

import html

from postag.escaping import visible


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
