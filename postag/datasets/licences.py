"""Finding the short name of a treebank's licence in its files."""

import re
from pathlib import Path

_METADATA = re.compile(r"^License:[ \t]*(\S.*)", re.MULTILINE)
_ABBREVIATIONS = {
    "attribution": "by",
    "non-?commercial": "nc",
    "share-? ?alike": "sa",
    r"no-?deriv\w*": "nd",
}
# This matches "CC BY-SA 4.0", the address ".../by-sa/4.0", and a long name once it is abbreviated.
_CREATIVE_COMMONS = re.compile(r"\b(by(?:- ?(?:nc|sa|nd))*)[ /](\d\.\d)\b")
_LGPL_LR = "lesser general public license for linguistic resources"


def licence_in(folder: Path) -> str | None:
    """The licence that the README declares, else the one that the LICENSE file holds, else the
    words "see" and the path of that file. None if the folder says nothing."""
    for readme in sorted(folder.glob("README*")):
        if declared := _METADATA.findall(_text(readme)):
            return str(declared[-1]).strip()  # The metadata come last, after any prose.
    for path in sorted(folder.glob("LICENSE*")):
        names = _names_in(_text(path))
        return names.pop() if len(names) == 1 else f"see {path}"
    return None


def _names_in(text: str) -> set[str]:
    text = " ".join(text.lower().split())
    for term, abbreviation in _ABBREVIATIONS.items():
        text = re.sub(term, abbreviation, text)
    names = {
        f"CC {terms.replace(' ', '').upper()} {version}"
        for terms, version in _CREATIVE_COMMONS.findall(text)
    }
    return names | {"LGPL-LR"} if _LGPL_LR in text else names


def _text(path: Path) -> str:
    return path.read_text("utf-8", errors="replace") if path.is_file() else ""
