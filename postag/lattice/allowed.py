"""The tags that a user allows: fixed by position, kept from a file, or listed in a lexicon."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from postag.arrays import Ids, Mask, Offsets, starts_of
from postag.errors import InputError, InputTypeError, OptionError
from postag.text.batch import Batch
from postag.text.corpus import UNTAGGED, Corpus
from postag.text.strings import nfc, normalize
from postag.text.vocabulary import number_strings

type TagChoice = str | Collection[str]
"""One tag, or several to choose among."""

type Fixed = Mapping[int, TagChoice]
type Lexicon = Mapping[str, TagChoice]

FREE = -1


class Allowed(NamedTuple):
    """Token `i` may take the tags in `masks[rows[i]]`, or any tag if `rows[i]` is `FREE`."""

    rows: Ids
    masks: Mask

    @classmethod
    def of_fixed(cls, n_tokens: int, fixed: Fixed, tagset: Sequence[str]) -> Allowed:
        rows = np.full(n_tokens, FREE, np.int32)
        for row, position in enumerate(fixed):
            if position not in range(-n_tokens, n_tokens):
                raise OptionError(f"cannot fix position {position!r} among {n_tokens} words")
            rows[position] = row
        named = ((f"position {position}", choice) for position, choice in fixed.items())
        return cls(rows, _masks(named, tagset))

    @classmethod
    def of_lexicon(cls, batch: Batch, lexicon: Lexicon, tagset: Sequence[str]) -> Allowed:
        """Words are matched exactly, but for NFC and NFD. Other words are free."""
        lexicon = checked_lexicon(lexicon)
        ids, distinct = number_strings(batch.written)
        entries = [entry_for(word, lexicon) for word in distinct.tolist()]
        listed = np.array([entry is not None for entry in entries], np.bool_)
        rows = np.where(listed, listed.cumsum() - 1, FREE).astype(np.int32)
        named = ((repr(entry), lexicon[entry]) for entry in entries if entry is not None)
        return cls(rows[ids], _masks(named, tagset))

    @classmethod
    def of_corpus(cls, corpus: Corpus, tagset: Sequence[str]) -> Allowed:
        """Tagged tokens keep their tag, and the others are free."""
        tags = corpus.tags_in(tagset)
        for token in np.flatnonzero((tags == UNTAGGED) & (corpus.tags != UNTAGGED))[:1]:
            tag = corpus.tagset[corpus.tags[token]]
            raise InputError(unknown_tag(tag, tagset), *corpus.place_of(int(token)))
        return cls(tags, np.eye(len(tagset), dtype=np.bool_))

    def take(self, tokens: slice | Offsets) -> Allowed:
        return Allowed(self.rows[tokens], self.masks)

    def partition(self, batch: Batch) -> Iterator[tuple[Batch, Offsets, Allowed | None]]:
        """The sentences with a limited token, then the others. Each part comes with the indices of
        its tokens in `batch`, and with its limits or None."""
        is_limited = self.rows != FREE
        n_limited = np.count_nonzero(is_limited)
        if batch.n_sentences == 1 or not n_limited:
            yield batch, np.arange(batch.n_tokens), self if n_limited else None
            return
        has_limit = np.diff(starts_of(is_limited)[batch.sentence_starts]) > 0
        for limited in True, False:
            sentences = np.flatnonzero(has_limit == limited)
            if len(tokens := batch.tokens_of(sentences)):
                yield batch.take(sentences), tokens, self.take(tokens) if limited else None

    def over(self, other: Allowed | None) -> Allowed:
        """These limits, and those of `other` where these leave a token free."""
        if other is None:
            return self
        below = np.where(other.rows == FREE, FREE, other.rows + len(self.masks))
        rows = np.where(self.rows == FREE, below, self.rows)
        return Allowed(rows, np.concatenate([self.masks, other.masks]))


def checked_lexicon(lexicon: Lexicon) -> Lexicon:
    if not isinstance(lexicon, Mapping):
        raise InputTypeError(
            f"a lexicon maps each word to its tags, and is no {type(lexicon).__name__}; "
            "postag.formats.read_lexicon(path) reads one"
        )
    return lexicon


def entry_for(word: str, lexicon: Lexicon) -> str | None:
    """The spelling under which the lexicon lists a word."""
    if word in lexicon:
        return word
    spellings = () if word.isascii() else (nfc(word), normalize("NFD", word))
    return next((spelling for spelling in spellings if spelling in lexicon), None)


def tags_of(choice: TagChoice) -> list[str]:
    tags = (
        list(choice) if isinstance(choice, Iterable) and not isinstance(choice, str) else [choice]
    )
    if not all(isinstance(tag, str) for tag in tags):
        raise InputTypeError(f"pass a tag or a set of tags, not {choice!r:.40}")
    return [nfc(str(tag)) for tag in tags]


def _masks(choices: Iterable[tuple[str, TagChoice]], tagset: Sequence[str]) -> Mask:
    index = {tag: position for position, tag in enumerate(tagset)}
    listed = list(choices)
    masks = np.zeros((len(listed), len(tagset)), np.bool_)
    for row, (owner, choice) in enumerate(listed):
        if not (tags := tags_of(choice)):
            raise OptionError(f"no tag is allowed for {owner}")
        for tag in tags:
            if tag not in index:
                raise OptionError(f"for {owner}: {unknown_tag(tag, tagset)}")
            masks[row, index[tag]] = True
    return masks


def unknown_tag(tag: str, tagset: Sequence[str]) -> str:
    shown = ", ".join(sorted(tagset)[:50]) + (", ..." if len(tagset) > 50 else "")
    return f"the model has no tag {tag!r}; its tags are {shown}"
