"""The tokenizer and the layers of any model, whether it is a pipeline or a plain tagger."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Self
from weakref import WeakKeyDictionary

from postag.errors import OptionError
from postag.taggers.base import Tagger
from postag.taggers.word_counts import WordCounts
from postag.text.batch import Batch
from postag.text.layer import Layer
from postag.text.tagsets import layer_name_for
from postag.tokenizers.base import Tokenizer, tokenizers
from postag.tokenizers.fitting import rule_tokenizer_for

_rule_tokenizers: WeakKeyDictionary[WordCounts, Tokenizer] = WeakKeyDictionary()


class LayeredTagger(Tagger):
    """A tagger whose tags are the first of several `layers`. `Pipeline` is the one built in."""

    __slots__ = ()

    if TYPE_CHECKING:

        @property
        def tokenizer(self) -> Tokenizer: ...
        @property
        def layers(self) -> tuple[str, ...]: ...
        @property
        def tagger(self) -> Tagger: ...

    @abstractmethod
    def with_tagger(self, tagger: Tagger) -> Self:
        """The same model with another tagger for its main layer."""

    @abstractmethod
    def other_layers(self, batch: Batch, tags: Layer, names: Sequence[str]) -> dict[str, Layer]:
        """The layers with these `names` for words that have these `tags`."""


def main_tagger_of(tagger: Tagger) -> Tagger:
    return tagger.tagger if isinstance(tagger, LayeredTagger) else tagger


def tokenizer_of(tagger: Tagger) -> Tokenizer:
    """A model's own tokenizer, or else the rule tokenizer that fits its training words."""
    if isinstance(tagger, LayeredTagger):
        return tagger.tokenizer
    seen = tagger.word_counts
    if seen is None:
        return tokenizers["universal"]()
    if seen not in _rule_tokenizers:
        _rule_tokenizers[seen] = rule_tokenizer_for(seen.vocabulary, seen.word_totals)
    return _rule_tokenizers[seen]


def layers_of(tagger: Tagger) -> tuple[str, ...]:
    """The names of a model's layers, with the main one first."""
    return tagger.layers if isinstance(tagger, LayeredTagger) else (layer_name_for(tagger.tagset),)


def chosen_layers(tagger: Tagger, names: Iterable[str] | str | None) -> tuple[str, ...]:
    """Those of a model's layers that are asked for, which is all of them for `None`."""
    own = layers_of(tagger)
    chosen = (
        own if names is None else tuple(dict.fromkeys([names] if isinstance(names, str) else names))
    )
    if unknown := [name for name in chosen or [""] if name not in own]:
        raise OptionError(f"the model has no layer {unknown[0]!r}; choose from {', '.join(own)}")
    return chosen


def predicted_layers(tagger: Tagger, batch: Batch, names: Sequence[str]) -> dict[str, Layer]:
    """The layers with these names, as `chosen_layers` gives them."""
    main, tags = layers_of(tagger)[0], Layer(tagger.tag_batch(batch), tagger.tagset)
    found = {main: tags}
    if isinstance(tagger, LayeredTagger):
        found |= tagger.other_layers(batch, tags, [name for name in names if name != main])
    return {name: found[name] for name in names}
