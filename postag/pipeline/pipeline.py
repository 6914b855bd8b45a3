"""A tokenizer, a tagger, morphology and a lemmatizer as one model."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self, cast

import attrs
from attrs.validators import instance_of, optional

from postag.arrays import Ids, require
from postag.deferred import Deferred, built
from postag.errors import OptionError
from postag.lattice import Allowed, Lattice
from postag.pipeline.lemmatizers.base import Lemmatizer, lemmatizers
from postag.pipeline.plan import (
    Plan,
    has_spacing,
    report_left_out,
    report_unlearned,
    with_main_named,
)
from postag.taggers.base import Tagger, taggers
from postag.taggers.layered import LayeredTagger, layers_of, tokenizer_of
from postag.taggers.options import check_options, takes_option
from postag.taggers.shortcut import Shortcut
from postag.taggers.word_counts import WordCounts
from postag.text.batch import Batch
from postag.text.corpus import LEMMA, TAG, Corpus, TaggedSentences
from postag.text.layer import Layer
from postag.tokenizers.base import Tokenizer, tokenizers
from postag.tokenizers.fitting import rule_tokenizer_for
lazy from postag.pipeline.morphology import Morphology

type Sentences = Iterable[Sequence[str]]

# attrs reads the type of each field, but not what an alias stands for, so the import stays lazy.
type _Morphology = Morphology | Deferred[Morphology] | None


@attrs.frozen(eq=False, repr=False)
class Pipeline(LayeredTagger):
    """Takes raw text to words with every layer that its corpus had.

    `tagger` gives the layer `main`, and answers every call of a `Tagger`. The other layers follow
    from that one, which is therefore the same whether or not they are asked for.
    """

    tokenizer: Tokenizer = attrs.field(validator=instance_of(Tokenizer))  # type: ignore[type-abstract]
    tagger: Tagger = attrs.field(validator=instance_of(Tagger))  # type: ignore[type-abstract]
    main: str = attrs.field(validator=instance_of(str))
    _morphology: _Morphology = None
    _lemmatizer: Lemmatizer | Deferred[Lemmatizer] | None = attrs.field(
        default=None, validator=optional(instance_of((Lemmatizer, Deferred)))
    )
    credit: str = attrs.field(default="", validator=instance_of(str))
    """Where the training data came from, and under which licence, if that is known."""

    def __attrs_post_init__(self) -> None:
        if not isinstance(self._morphology, Deferred | None):
            require(isinstance(self._morphology, Morphology), "the morphology has the wrong type")
        require(len(set(self.layers)) == len(self.layers), "a pipeline has a layer twice")

    @classmethod
    def train(
        cls,
        corpus: TaggedSentences,
        *,
        layers: Sequence[str] | None = None,
        tagger: str = "crf",
        lemmatizer: str = "edit-rules",
        tokenizer: Tokenizer | str | None = None,
        dev: TaggedSentences | None = None,
        untagged: Sentences | Callable[[Tokenizer], Sentences] | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> Self:
        """Learn a tokenizer, the main layer, and the corpus's upos, xpos, feats and lemma.

        `layers` names the layers to learn instead. `tagger` is the registered name of what learns
        the main layer, and gets the `options`. `tokenizer` is the name of one to train, or one to
        use as it is; without spacing in the corpus, the default is the rule tokenizer that fits its
        words. `dev` is held-out data that says when to stop. A warning names what is left out.

        `untagged` is more text for the main layer's tagger, as lists of words. For raw text, pass a
        function that is given the pipeline's tokenizer and returns such lists. A tagger that cannot
        learn from it raises an `OptionError`.
        """

        tagger_class, lemmatizer_class = taggers[tagger], lemmatizers[lemmatizer]
        options = dict(options or {})
        check_options(tagger_class, options)
        if untagged is not None and not takes_option(tagger_class, "untagged"):
            raise OptionError(f"the tagger {tagger} is not trained with untagged text; crf is")
        plan = Plan.of(Corpus.of(corpus), layers)
        gold, held_out = plan.corpus, None
        if dev is not None:
            held_out = with_main_named(Corpus.of(dev), gold.main)
            options |= {"dev": held_out} if takes_option(tagger_class, "dev") else {}
        left_out = plan.left_out
        if tokenizer is None and not has_spacing(gold):
            seen = WordCounts.of(gold).folded()
            tokenizer = rule_tokenizer_for(seen.vocabulary, seen.word_totals)
            rules = tokenizers.name_of(type(tokenizer))
            left_out += (f"a tokenizer (no spacing, so the {rules} rules split raw text)",)
        elif tokenizer is None or isinstance(tokenizer, str):
            spaced = held_out if held_out and has_spacing(held_out) else None
            tokenizer = tokenizers[tokenizer or "learned"].train(gold, dev=spaced)
        if untagged is not None:
            options["untagged"] = untagged(tokenizer) if callable(untagged) else untagged
        model = tagger_class.train(gold, **options)
        report_left_out(left_out)
        return cls(
            tokenizer,
            model,
            gold.main,
            Morphology.train(gold, plan.morphology, dev=held_out) if plan.morphology else None,
            lemmatizer_class.train(gold) if plan.has_lemmas else None,
        )

    def continued(self, corpus: TaggedSentences, **options: Any) -> Self:
        """A pipeline in which each part has gone on learning, if `corpus` has what it learns from.

        `options` are for the `continued` of the main layer's tagger.
        """
        gold = with_main_named(Corpus.of(corpus), self.main)
        report_unlearned(gold, self.layers)
        filled = {name for name in gold.layers if gold.layer(name).values}
        tagger, morphology, lemmatizer = (
            self.tagger.continued(gold, **options),
            self.morphology,
            self.lemmatizer,
        )
        # Morphology goes on for new main tags too, since it gives no values to a tag it never saw.
        if morphology and (filled & set(morphology.layers) or tagger.tagset != self.tagset):
            morphology = morphology.continued(gold)
        if lemmatizer and LEMMA in filled:
            lemmatizer = lemmatizer.continued(gold)
        tokenizer = self.tokenizer.continued(gold) if has_spacing(gold) else self.tokenizer
        return attrs.evolve(
            self, tokenizer=tokenizer, tagger=tagger, morphology=morphology, lemmatizer=lemmatizer
        )

    @property
    def morphology(self) -> Morphology | None:
        return built(self._morphology)

    @property
    def lemmatizer(self) -> Lemmatizer | None:
        return built(self._lemmatizer)

    @property
    def layers(self) -> tuple[str, ...]:
        """The names of the layers that it predicts, with the main one first."""
        refined = self._morphology.layers if self._morphology else ()
        return self.main, *refined, *([] if self._lemmatizer is None else [LEMMA])

    def other_layers(self, batch: Batch, tags: Layer, names: Sequence[str]) -> dict[str, Layer]:
        corpus = Corpus(batch, {self.main: tags}, self.main)
        if names and self.morphology:  # Lemmas depend on it too.
            corpus = Corpus(batch, {self.main: tags, **self.morphology.predict(corpus)}, self.main)
        if LEMMA in names and self.lemmatizer:
            corpus = corpus.with_layer(LEMMA, self.lemmatizer.lemmatize(corpus))
        return {name: corpus.layer(name) for name in names}

    def with_tagger(self, tagger: Tagger) -> Self:
        return attrs.evolve(self, tagger=tagger)

    def reestimated(self, sentences: Iterable[Sequence[str]], *more: Any, **options: Any) -> Self:
        """The pipeline after `reestimated` of its tagger, which must be an HMM."""
        return self.with_tagger(cast(Any, self.tagger).reestimated(sentences, *more, **options))

    def simplest(self) -> Tagger:
        """The main layer's tagger if it alone does all that the pipeline does, or else this."""
        is_plain = self.layers == layers_of(self.tagger) or (
            len(self.layers) == 1 and self.main == TAG
        )
        return self.tagger if is_plain and self.tokenizer == tokenizer_of(self.tagger) else self

    def __repr__(self) -> str:
        return f"Pipeline({', '.join(self.layers)}; {type(self.tagger).__name__})"

    @property
    def tagset(self) -> tuple[str, ...]:
        return self.tagger.tagset

    @property
    def word_counts(self) -> WordCounts | None:
        return self.tagger.word_counts

    @property
    def chunk_size(self) -> int:
        return self.tagger.chunk_size

    @property
    def _shortcut(self) -> Shortcut | None:
        return self.tagger._shortcut

    def predict(self, batch: Batch) -> Ids:
        return self.tagger.tag_batch(batch)

    def tag_batch(self, batch: Batch, allowed: Allowed | None = None) -> Ids:
        return self.tagger.tag_batch(batch, allowed)

    def predict_allowed(self, batch: Batch, allowed: Allowed) -> Ids:
        return self.tagger.predict_allowed(batch, allowed)

    def query_lattice(self, batch: Batch, allowed: Allowed | None = None) -> Lattice:
        return self.tagger.query_lattice(batch, allowed)

    if not TYPE_CHECKING:  # A type checker would take every misspelt name for one of these.

        def __getattr__(self, name):
            """What only some taggers have, such as an HMM's `log_likelihood`."""
            if name.startswith("_") or name == "tagger":
                raise AttributeError(name)
            return getattr(self.tagger, name)
