"""The file and line that each word of a corpus was read from, for messages."""

from collections.abc import Sequence
from itertools import chain

import attrs
import numpy as np

from postag.arrays import Ids, Offsets
from postag.text.layer import renumber


@attrs.frozen(eq=False)
class Origin:
    """Word `i` was read from line `lines[i]` of `paths[files[i]]`."""

    paths: tuple[str, ...]
    files: Ids
    lines: Offsets

    @classmethod
    def in_file(cls, path: str, lines: Offsets) -> Origin:
        return cls((path,), np.zeros(len(lines), np.int32), lines)

    @classmethod
    def concatenate(cls, parts: Sequence[Origin]) -> Origin:
        paths = tuple(dict.fromkeys(chain.from_iterable(part.paths for part in parts)))
        files = [renumber(part.files, part.paths, paths) for part in parts]
        return cls(paths, np.concatenate(files), np.concatenate([part.lines for part in parts]))

    def take(self, words: Offsets) -> Origin:
        return Origin(self.paths, self.files[words], self.lines[words])
