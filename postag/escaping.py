"""Users' words as text that no terminal or page obeys."""

import re

# Control characters, direction overrides, and what XML or UTF-8 cannot hold.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def visible(text: object) -> str:
    """The text with each unsafe character spelt as Python would."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], str(text))
