"""Which of a model's layers are written into one file, and for which of its sentences."""

import re
from collections.abc import Callable, Sequence

import attrs
import numpy as np

from postag.arrays import Ids, Mask, starts_of
from postag.formats.base import Format
from postag.formats.reading import Reader
from postag.taggers.base import Tagger
from postag.taggers.layered import LayeredTagger, layers_of
from postag.taggers.target import check_replaceable, gold_layer, refusal, target_layer
from postag.text.corpus import CONFIDENCE, UPOS, XPOS, Corpus
from postag.text.layer import UNTAGGED, Layer

_is_probability = re.compile(r"0[.,]\d+|[01]([.,]0*)?").fullmatch


@attrs.frozen
class FileLayers:
    """A function from a chunk to its tagged copy. The main layer goes to `target`."""

    tagger: Tagger
    tag_main: Callable[[Corpus], Corpus]
    """What fills a corpus's main layer."""

    target: str
    writes_target: bool
    """False if only other layers were asked for. They then follow from the tags in `target`."""

    others: tuple[str, ...]
    fills_all: bool
    """Whether annotated sentences get the `others` too, as they do if the user has named them."""

    keeps_values: bool
    has_room: bool
    """Whether the output can hold the `others` beside the main layer."""

    checks_target: bool = False
    """Whether each chunk's `target` must be shown to hold no other data."""

    @classmethod
    def of(
        cls,
        tagger: Tagger,
        tag_main: Callable[[Corpus], Corpus],
        names: Sequence[str] | None,
        keeps_values: bool,
        head: Corpus,
        reader: Reader,
        writer: Format,
    ) -> FileLayers:
        """For the file that starts with `head`, and the layers with these `names` if any."""
        (main, *others), has_room = layers_of(tagger), "layers" in writer.holds
        if (column := (reader.column or "").lower()) in others:  # It means the model's own layer.
            names, reader = [*(names or ()), column], attrs.evolve(reader, column=None)
        if names is not None:
            others = [name for name in others if name in names]
        if names is not None and main not in names:
            if not has_room and writer.verbatim_of(head) and head.tagset:
                has_room = set(others) <= set(head.layers)
                if not has_room:
                    raise refusal(head, head.main, f"would be lost in {writer.name}; use --to tsv")
            source = gold_layer(head, tagger.tagset)
            return cls(tagger, tag_main, source, False, tuple(others), True, keeps_values, has_room)

        if names is not None and main in head.layers and not reader.column:
            target, is_users_choice = main, True
        elif not has_room and len(head.layers) == 1 and keeps_values:
            target, is_users_choice = head.main, True
        else:
            target, is_users_choice = target_layer(head, tagger.tagset, main, reader, writer)
        others = [name for name in others if name not in target.split("+")]
        plan = cls(tagger, tag_main, target, True, (), names is not None, keeps_values, has_room)
        if (
            names is None
        ):  # A table gains a column only if it starts with a sentence to fill it for.
            is_new = not head.n_tokens or plan._unannotated(head).any()
            fit = (n for n in others if n in head.layers or (is_new and writer.new_layer(n, head)))
            others = list(fit) if has_room else []
        # A column that is called UPOS or XPOS holds such tags all the way down.
        is_safe = is_users_choice or (target in (UPOS, XPOS) and target in head.layers)
        return attrs.evolve(plan, others=tuple(others), checks_target=not is_safe)

    def __call__(self, corpus: Corpus) -> Corpus:
        has_target = set(self.target.split("+")) <= set(corpus.layers)
        if not self.writes_target:
            tags = corpus.with_main(self.target).tags_in(self.tagger.tagset) if has_target else None
            return self._without_main(corpus, tags)
        places = None if self.fills_all or not self.others else self._unannotated(corpus)
        if self.checks_target and self.target in corpus.layers:
            check_replaceable(corpus, self.target, self.tagger.tagset)
        given = corpus.with_main(self.target) if self.keeps_values and has_target else corpus
        tagged = self.tag_main(attrs.evolve(given, main=self.target))
        old = corpus.columns.get(CONFIDENCE)
        is_replaced = old is not None and tagged.columns[CONFIDENCE] is not old
        if is_replaced and not all(map(_is_probability, corpus.layer(CONFIDENCE).values)):
            raise refusal(corpus, CONFIDENCE, "are no probabilities; rename their column")
        return self._with_others(tagged, tagged.layer(self.target), places)

    def _without_main(self, corpus: Corpus, tags: Ids | None) -> Corpus:
        """The other layers follow from the file's own tags, where it has any."""
        if tags is None or (tags == UNTAGGED).any():
            predicted = self.tag_main(Corpus(corpus.batch)).tags
            tags = predicted if tags is None else np.where(tags == UNTAGGED, predicted, tags)
        corpus = self._with_others(corpus, Layer(tags, self.tagger.tagset), None)
        is_kept = self.has_room and corpus.main in corpus.layers
        return corpus if is_kept else attrs.evolve(corpus, main=self.others[0])

    def _with_others(self, corpus: Corpus, tags: Layer, places: Mask | None) -> Corpus:
        """Add the layers that follow from `tags`: for the words at `places`, or else for all."""
        if not (self.others and isinstance(self.tagger, LayeredTagger)):
            return corpus
        empty = Layer.empty(corpus.n_tokens)
        if places is not None and not places.any():
            columns = {name: corpus.columns.get(name, empty) for name in self.others}
            return attrs.evolve(corpus, columns={**corpus.columns, **columns})
        for name, new in self.tagger.other_layers(corpus.batch, tags, self.others).items():
            if places is not None or self.keeps_values:
                old = corpus.layer(name) if name in corpus.layers else empty
                new = new.where(old.ids == UNTAGGED if places is None else places, old)
            corpus = corpus.with_layer(name, new)
        return corpus

    def _unannotated(self, corpus: Corpus) -> Mask:
        """For each word, whether its sentence has no value in any of the model's layers."""
        has_value = np.zeros(corpus.n_tokens, np.bool_)
        for name in dict.fromkeys([*self.target.split("+"), *layers_of(self.tagger)]):
            if name in corpus.layers and not has_value.all():
                has_value |= corpus.layer(name).ids != UNTAGGED
        counts = np.diff(starts_of(has_value)[corpus.batch.sentence_starts])
        return np.repeat(counts == 0, corpus.batch.lengths)
