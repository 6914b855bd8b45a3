# mypy: disable-error-code="import-not-found, import-untyped"
"""A postag tagger behind NLTK's `TaggerI`."""

from collections.abc import Iterable, Sequence

from postag.api import load
from postag.errors import MissingExtraError
from postag.files import FilePath
from postag.taggers.base import Tagger

try:
    from nltk.tag.sequential import SequentialBackoffTagger
except ModuleNotFoundError as error:
    raise MissingExtraError.of("nltk") from error

__all__ = ["NLTKTagger"]


class NLTKTagger(SequentialBackoffTagger):  # type: ignore[misc]
    """Gives `(word, tag)` pairs, and inherits `accuracy`, `confusion` and NLTK's other scores.

    It can be the `backoff` of NLTK's taggers. It has none itself, because it tags every word.
    """

    def __init__(self, model: Tagger | FilePath) -> None:
        """Wrap a tagger, a model file or a built-in model. "en-penn" has `nltk.pos_tag`'s tags."""
        super().__init__()
        self.tagger = model if isinstance(model, Tagger) else load(model)
        self._last: tuple[tuple[str, ...], list[str]] = (), []

    def tag(self, tokens: Sequence[str]) -> list[tuple[str, str]]:
        return list(zip(tokens, self.tagger.tag(tokens), strict=True))

    def tag_sents(self, sentences: Iterable[Sequence[str]]) -> list[list[tuple[str, str]]]:
        listed = list(sentences)
        tagged = zip(listed, self.tagger.tag_many(listed), strict=True)
        return [list(zip(words, tags, strict=True)) for words, tags in tagged]

    def choose_tag(self, tokens: Sequence[str], index: int, history: Sequence[str]) -> str:
        """The tag that `tag` gives this word, whatever other taggers gave the words before it."""
        # NLTK asks word by word, so the last sentence is kept. One tuple keeps threads apart.
        words, tags = self._last
        if words != (asked := tuple(tokens)):
            tags = self.tagger.tag(tokens)
            self._last = asked, tags
        return tags[index]
