"""Taggers that are yet to be trained."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from postag.errors import InputTypeError, OptionError
from postag.taggers.base import Tagger, taggers
from postag.taggers.options import check_options, parse_options
from postag.text.corpus import Corpus


class Recipe(NamedTuple):
    """A way to train a tagger, and what tables call it."""

    name: str
    train: Callable[[Corpus], Tagger]

    @classmethod
    def of(cls, tagger: str | Recipe, /, **options: Any) -> Recipe:
        """A registered tagger, with options for its `train`."""
        if isinstance(tagger, Recipe):
            return cls(_label(tagger.name, options), partial(tagger.train, **options))
        if not isinstance(tagger, str):
            raise InputTypeError(
                f'pass a tagger to train, such as "crf" or a Recipe, not {type(tagger).__name__}'
            )
        check_options(taggers[tagger], options)
        return cls(_label(tagger, options), partial(taggers[tagger].train, **options))


class Grid(NamedTuple):
    """Recipes among which development data chooses one."""

    recipes: tuple[Recipe, ...]

    @classmethod
    def of(cls, tagger: str, /, **choices: Iterable[Any]) -> Grid:
        """Every combination of the values listed for each option."""
        return cls(tuple(Recipe.of(tagger, **options) for options in _combinations(choices)))

    @classmethod
    def of_texts(cls, tagger: str, choices: Mapping[str, Iterable[str]]) -> Grid:
        """The same from values as a command line has them: `{"order": ["1", "2"]}`."""
        recipes = []
        for texts in _combinations(choices):
            options = parse_options(taggers[tagger], texts)
            recipes.append(Recipe(_label(tagger, texts), Recipe.of(tagger, **options).train))
        return cls(tuple(recipes))


def _combinations[Value](choices: Mapping[str, Iterable[Value]]) -> list[dict[str, Value]]:
    listed = []
    for option, values in choices.items():
        is_list = isinstance(values, Iterable) and not isinstance(values, str)
        listed.append(list(values) if is_list else [])
        if not listed[-1]:
            raise OptionError(f"a grid needs a list of values for {option}, not {values!r}")
    return [dict(zip(choices, values, strict=True)) for values in product(*listed)]


def _label(tagger: str, options: Mapping[str, object]) -> str:
    return " ".join([tagger, *(f"{option}={value}" for option, value in options.items())])
