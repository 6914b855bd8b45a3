"""A part of a file that holds whole sentences."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from postag.arrays import Bytes, Offsets
from postag.errors import InputError
from postag.formats.positions import positions_of
from postag.text.origin import Origin
from postag.text.strings import Strings
from postag.text.verbatim import Verbatim

HEAD_SIZE = 1 << 15
"""A file's format and layout are decided on this many bytes."""


class Chunk(NamedTuple):
    """Whole sentences of a file from its line `line` on, in UTF-8 and with "\\n" for line ends."""

    data: bytes
    path: str = "text"
    line: int = 1
    has_bom: bool = False
    """Whether the file starts with a BOM, which is never in `data`."""

    before: bytes = b""
    """The text before `data`, from its last character that is not white space."""

    @classmethod
    def of(cls, text: str, path: str = "text") -> Chunk:
        """Text that comes from no file."""
        try:
            return cls(text.replace("\r\n", "\n").replace("\r", "\n").encode(), path)
        except UnicodeError:
            raise InputError("this is not UTF-8", path) from None

    @property
    def text(self) -> str:
        return self.data.decode()

    @property
    def array(self) -> Bytes:
        return np.frombuffer(self.data, np.uint8)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number, and without its end."""
        return enumerate(self.text.removesuffix("\n").split("\n") if self.data else [], self.line)

    def line_texts(self) -> Strings:
        """Each line without its end."""
        ends = positions_of(self.ended().array == ord("\n"))
        return Strings(self.array, np.append(0, ends + 1)[:-1], ends)

    def head(self) -> Chunk:
        """The first lines, up to the end of the one that passes `HEAD_SIZE` bytes of text."""
        start = len(self.data) - len(self.data.lstrip())
        return self._replace(data=self.data[: self.data.find(b"\n", start + HEAD_SIZE) + 1 or None])

    def ended(self) -> Chunk:
        """The chunk with an end to its last line."""
        return self if self.data[-1:] in b"\n" else self._replace(data=self.data + b"\n")

    def error(self, cause: str, line: int) -> InputError:
        return InputError(cause, self.path, int(line))

    def origin(self, lines: Sequence[int] | Offsets) -> Origin:
        """The origin of tokens that were found on these lines."""
        return Origin.in_file(self.path, np.asarray(lines, np.int64))

    def origin_of_lines(self, line_starts: Offsets) -> Origin:
        """The origin of all the tokens, given the first token of each line."""
        lengths = np.diff(line_starts)
        return self.origin(np.repeat(np.arange(len(lengths)) + self.line, lengths))

    def around(
        self,
        items: Strings,
        sentence_starts: Offsets,
        sentence_ends: Offsets,
        format: Hashable,
        columns: Mapping[str, Strings] | None = None,
    ) -> Verbatim:
        """All the text around `items`, which are the words together with their annotation.

        `sentence_ends` has the byte at which each sentence's text gives way to the next one's.
        """
        data, starts, ends = items
        limits, is_filled = np.append(0, sentence_ends), np.diff(sentence_starts) > 0
        limits[-1] = len(data)
        before_starts, after_starts = np.append(0, ends)[:-1], limits[:-1].copy()
        before_starts[sentence_starts[:-1][is_filled]] = after_starts[is_filled]
        after_starts[is_filled] = ends[sentence_starts[1:][is_filled] - 1]
        texts = Strings(data, before_starts, starts), Strings(data, after_starts, limits[1:])
        return Verbatim.of(format, *texts, columns, b"" if len(sentence_ends) else self.data)
