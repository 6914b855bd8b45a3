"""The treebanks of Universal Dependencies."""

import re
from pathlib import Path
from typing import Self

import attrs

from postag.datasets.base import Dataset, Splits
from postag.datasets.source import Source
from postag.errors import OptionError
from postag.formats import read_corpus
from postag.text.corpus import Corpus

PUBLISHER = "https://github.com/UniversalDependencies"
RELEASE = "r2.16"  # May 2025. A download is pinned to it, so that its figures can be repeated.

# en_ewt-ud-train.conllu, or just train.conllu. The largest come in parts: -train-a-1.conllu.
_FILE = r"(?:\w+-ud-)?(?P<split>train|dev|test)(?:-[\w-]+)?\.conllu"


@attrs.frozen
class UniversalDependencies(Dataset):
    """One treebank, such as English-EWT, with its own splits. Some have nothing to train on."""

    language: str
    treebank: str
    column: str = "upos"

    @classmethod
    def of(cls, variant: str, column: str | None) -> Self:
        named = re.fullmatch(r"(?i:UD_)?(\w+)[-_]([A-Za-z0-9]+)", variant, re.ASCII)
        if not named:
            raise OptionError(
                f"name a language and its treebank, as in ud:English-EWT, not 'ud:{variant}'; "
                "https://universaldependencies.org lists them"
            )
        return cls(named[1], named[2], column or "upos")

    @property
    def source(self) -> Source:
        repository = f"UD_{self.language}-{self.treebank}"
        return Source(
            name=f"{repository}-{RELEASE}".lower(),
            url=f"{PUBLISHER}/{repository}/archive/refs/tags/{RELEASE}.zip",
            pattern=_FILE,
            # GitHub adds a tag or a branch to the name of a download.
            aliases=rf"(UD_)?{self.language}[-_]{self.treebank}(-r?[\d.]+|-master|-main|-dev)?",
        )

    def read(self, files: list[Path]) -> Splits:
        def part(split: str) -> Corpus | None:
            chosen = [file for file in files if re.findall(_FILE, file.name) == [split]]
            return read_corpus(chosen, "conllu", self.column) if chosen else None

        return Splits(train=part("train") or [], dev=part("dev"), test=part("test") or [])
