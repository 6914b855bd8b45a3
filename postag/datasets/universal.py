"""The treebanks of Universal Dependencies."""

import re
from pathlib import Path
from typing import Self

import attrs

from postag.datasets.base import Dataset, Splits
from postag.datasets.licences import licence_in
from postag.datasets.source import Source
from postag.errors import OptionError
from postag.files import FilePath
from postag.formats import read_corpus
from postag.text.corpus import Corpus

PUBLISHER = "https://github.com/UniversalDependencies"
CATALOGUE = "https://universaldependencies.org"
RELEASE = "2.16"  # May 2025. The default is pinned, so that figures can be repeated.

_NAME = re.compile(r"(?i:UD_)?(\w+)[-_]([A-Za-z0-9]+)(?:@[rv]?(\d+\.\d+))?", re.ASCII)

# en_ewt-ud-train.conllu, or just train.conllu. The largest come in parts: -train-a-1.conllu.
_FILE = r"(?:\w+-ud-)?(?P<split>train|dev|test)(?:-[\w-]+)?\.conllu"


@attrs.frozen
class UniversalDependencies(Dataset):
    """One treebank, such as English-EWT, with its own splits. Some have nothing to train on.

    Without a `release`, any copy on this computer will do, and a download is of `RELEASE`.
    """

    language: str
    treebank: str
    column: str = "upos"
    release: str | None = None

    @classmethod
    def of(cls, variant: str, column: str | None) -> Self:
        named = _NAME.fullmatch(variant)
        if not named:
            raise OptionError(
                "name a language and its treebank, as in ud:English-EWT, and perhaps a release, "
                f"as in ud:English-EWT@2.15, not 'ud:{variant}'; {CATALOGUE} lists them"
            )
        return cls(named[1], named[2], column or "upos", named[3])

    @property
    def source(self) -> Source:
        release = self.release or RELEASE
        # GitHub adds a tag or a branch to the name of a download.
        name, number = rf"(UD_)?{self.language}[-_]{self.treebank}", re.escape(release)
        any_release = rf"{name}(-r?[\d.]+|-master|-main|-dev)?"
        this_release = rf"{name}-r?{number}|ud-treebanks-v{number}/{name}"
        return Source(
            name=f"{self._repository}-r{release}".lower(),
            url=f"{PUBLISHER}/{self._repository}/archive/refs/tags/r{release}.zip",
            pattern=_FILE,
            aliases=this_release if self.release else any_release,
            if_missing=(
                f"the name is wrong: UD has no treebank {self.language}-{self.treebank} in release "
                f"{release}. {CATALOGUE} lists them, and NAME@RELEASE chooses another release"
            ),
        )

    def licence(self, folder: FilePath | None = None) -> str:
        """The licence's short name, such as "CC BY-SA 4.0", or else "see" and where to look.

        It is that of the copy which `load` reads, so the treebank is downloaded if there is none.
        """
        copy = self.source.files(folder)[0].parent
        return licence_in(copy) or f"see {PUBLISHER}/{self._repository}"

    def read(self, files: list[Path]) -> Splits:
        def part(split: str) -> Corpus | None:
            chosen = [file for file in files if re.findall(_FILE, file.name) == [split]]
            return read_corpus(chosen, "conllu", self.column) if chosen else None

        return Splits(train=part("train") or [], dev=part("dev"), test=part("test") or [])

    @property
    def _repository(self) -> str:
        return f"UD_{self.language}-{self.treebank}"
