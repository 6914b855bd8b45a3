"""Which layers of a corpus a pipeline learns, and what it has to leave out."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import attrs

from postag.errors import InputError, OptionError
from postag.text.corpus import CONFIDENCE, FEATS, LEMMA, SOURCE, UPOS, UPOS_AND_FEATS, XPOS, Corpus
from postag.text.tagsets import are_labels, layer_name_for

USUAL_LAYERS = (UPOS, XPOS, FEATS, LEMMA)


class Plan(NamedTuple):
    """`corpus` has only the layers to learn. `morphology` names those beside tags and lemmas."""

    corpus: Corpus
    morphology: tuple[str, ...]
    has_lemmas: bool
    left_out: tuple[str, ...]

    @classmethod
    def of(cls, corpus: Corpus, layers: Sequence[str] | None) -> Plan:
        """If `layers` does not name the main layer, its first layer of tags takes that place."""
        # A column that is called "tag" or "POS" gets the name of its kind where that is plain.
        kind = layer_name_for(corpus.tagset) if corpus.tagset else corpus.main
        if corpus.main not in (*USUAL_LAYERS, UPOS_AND_FEATS, *(layers or ())):
            corpus = corpus if kind in corpus.layers else with_main_named(corpus, kind)
        if layers is not None:
            layers = [layers] if isinstance(layers, str) else list(dict.fromkeys(layers))
            if not layers:
                raise OptionError("name at least one layer to learn, or none for all")
            for name in layers:
                if name != UPOS_AND_FEATS and not corpus.layer(name).values:
                    raise InputError(f"no word has a value for {name!r}", corpus.source)
            if corpus.main not in layers:
                corpus = corpus.with_main(next((n for n in layers if n != LEMMA), corpus.main))
        own = corpus.main, *corpus.main.split("+")
        wanted = [name for name in layers or USUAL_LAYERS if name not in own]
        filled = [name for name in corpus.layers if name not in own and corpus.layer(name).values]
        left_out = []
        if lacking := [name for name in wanted if name not in filled]:
            left_out.append(f"{', '.join(lacking)} (no values)")
        unasked = [
            name for name in filled if name not in (*wanted, CONFIDENCE, SOURCE) and not layers
        ]
        if unasked := [name for name in unasked if not are_labels(corpus.layer(name).values)]:
            left_out.append(f"{', '.join(unasked)} (not named by --layers or layers=)")
        learned = [name for name in wanted if name in filled]
        columns = {name: corpus.layer(name) for name in (corpus.main, *learned)}
        morphology = tuple(name for name in learned if name != LEMMA)
        return cls(
            attrs.evolve(corpus, columns=columns), morphology, LEMMA in learned, tuple(left_out)
        )


def with_main_named(corpus: Corpus, name: str) -> Corpus:
    """The corpus with a main layer called `name`, as a model needs it.

    That is its own layer of this name. If it has none with values, its main layer is renamed.
    """
    parts = name.split("+") if name == UPOS_AND_FEATS else [name]
    if name == corpus.main or (set(parts) <= set(corpus.layers) and corpus.layer(parts[0]).values):
        return corpus if name == corpus.main else corpus.with_main(name)
    others = {key: column for key, column in corpus.columns.items() if key != corpus.main}
    return attrs.evolve(corpus, columns={**others, name: corpus.layer(corpus.main)}, main=name)


def has_spacing(corpus: Corpus) -> bool:
    return corpus.surface is not None and bool(corpus.surface.has_spacing.any())


def report_unlearned(corpus: Corpus, layers: Sequence[str]) -> None:
    """Warn of the usual layers that a corpus has, and a model that goes on learning lacks."""
    known = {corpus.main, *corpus.main.split("+"), *layers}
    names = [
        n for n in USUAL_LAYERS if n in corpus.layers and n not in known and corpus.layer(n).values
    ]
    report_left_out(
        [f"{', '.join(names)} (not in the model that it goes on from)"] if names else []
    )


def report_left_out(parts: Sequence[str]) -> None:
    if parts:
        warnings.warn(f"left out of the model: {'; '.join(parts)}", stacklevel=3)
