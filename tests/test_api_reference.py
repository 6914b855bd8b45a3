"""docs/api.md names everything public, under the module that offers it."""

import re
from importlib import import_module
from pathlib import Path

import pytest

import postag
from postag.errors import MissingExtraError

PAGE = (Path(__file__).parent.parent / "docs" / "api.md").read_text("utf-8")
SECTIONS = dict(re.findall(r"^## (\S+)\n(.*?)(?=^## |\Z)", PAGE, re.M | re.S))
SUBMODULES = [
    "collocations",
    "course",
    "datasets",
    "errors",
    "evaluation",
    "formats",
    "parsing",
    "registries",
    "testing",
]
MODULES = [
    "postag",
    *(f"postag.{name}" for name in SUBMODULES),
    *(f"postag.integrations.{name}" for name in ("dask", "nltk", "spacy")),
]


def missing_from(section, names):
    code = " ".join(re.findall(r"`([^`]+)`", SECTIONS[section]))
    return sorted(set(names) - set(re.findall(r"\w+", code)))


@pytest.mark.parametrize("name", MODULES)
def test_every_public_name_is_there(name):
    try:
        module = import_module(name)
    except MissingExtraError:
        pytest.skip(f"{name} needs its extra")
    members = vars(module).items()
    own = [key for key, value in members if getattr(value, "__module__", "").startswith(name)]
    public = getattr(module, "__all__", own)
    assert public
    assert missing_from(name, public) == []


def test_every_member_of_a_tagger_is_there():
    assert missing_from("postag", [n for n in dir(postag.Tagger) if not n.startswith("_")]) == []
