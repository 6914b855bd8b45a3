"""A tagger's training options, as its `train` declares them, and as text such as `order=1`."""

import inspect
from collections.abc import Callable, Collection, Mapping, Sequence
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

from postag.errors import OptionError
from postag.registry import Registry
from postag.taggers.base import Tagger

_BOOLEANS = {"true": True, "yes": True, "false": False, "no": False}


def check_options(tagger_class: type[Tagger], names: Collection[str]) -> None:
    _check_names(tagger_class.__name__, _parameters(tagger_class.train)[1:], names)


def takes_option(tagger_class: type[Tagger], name: str) -> bool:
    return any(parameter.name == name for parameter in _parameters(tagger_class.train))


def parse_options(tagger_class: type[Tagger], texts: Mapping[str, str]) -> dict[str, Any]:
    """Turn `{"order": "1", "smoother": "laplace", "smoother.alpha": "0.1"}` into keywords."""
    return _parse_all(tagger_class.__name__, _parameters(tagger_class.train)[1:], texts)


def _parameters(function: Callable[..., object]) -> list[inspect.Parameter]:
    try:
        return list(inspect.signature(function, eval_str=True).parameters.values())
    except NameError:  # An annotation names something that only a type checker imports.
        return list(inspect.signature(function).parameters.values())


def _check_names(
    owner: str, parameters: Sequence[inspect.Parameter], names: Collection[str]
) -> None:
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
        return
    known = [parameter.name for parameter in parameters]
    for name in names:
        if name not in known:
            choices = f"choose from {', '.join(known)}" if known else "it has none"
            raise OptionError(f"{owner} has no option {name!r}; {choices}")


def _parse_all(
    owner: str, parameters: Sequence[inspect.Parameter], texts: Mapping[str, str]
) -> dict[str, Any]:
    names = dict.fromkeys(key.partition(".")[0] for key in texts)
    _check_names(owner, parameters, names)
    annotations = {parameter.name: parameter.annotation for parameter in parameters}
    options = {}
    for name in names:
        prefix = f"{name}."
        inner = {key.removeprefix(prefix): texts[key] for key in texts if key.startswith(prefix)}
        if name not in texts:
            raise OptionError(f"set {name}=NAME too, to say whose {next(iter(inner))} this is")
        options[name] = _parse(name, texts[name], annotations.get(name, str), inner)
    return options


def _parse(name: str, text: str, annotation: Any, inner: Mapping[str, str]) -> object:
    kinds = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else [annotation]
    if NoneType in kinds and text.lower() == "none":
        return None
    kind = kinds[0]
    if get_origin(kind) is Sequence:
        return [_parse(name, text, get_args(kind)[0], inner)]
    for registry in Registry.by_kind.values():
        if kind is registry.base:
            cls = registry[text]
            options = _parse_all(cls.__name__, _parameters(cls), inner)
            try:
                return cls(**options)
            except TypeError as error:
                raise OptionError(f"{name}={text}: {error}") from error
    if inner:
        raise OptionError(f"{name} has no options of its own")
    if kind in (str, inspect.Parameter.empty):
        return text
    if kind not in (bool, int, float):
        raise OptionError(f"{name} cannot be set from text")
    try:
        return _BOOLEANS[text.lower()] if kind is bool else kind(text)
    except KeyError, ValueError:
        wanted = {bool: "true or false", int: "a whole number", float: "a number"}[kind]
        raise OptionError(f"{name} must be {wanted}, not {text!r}") from None
