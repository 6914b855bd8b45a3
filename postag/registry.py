"""Names for pluggable classes, as the command line and model files use them."""

from collections.abc import Callable, Mapping
from functools import cached_property
from importlib import import_module
from pkgutil import resolve_name
from typing import Any, ClassVar, cast

from postag.errors import OptionError, PluginError

HOMES = {
    "taggers": "postag.taggers.base",
    "smoothers": "postag.smoothers.base",
    "decoders": "postag.decoders.base",
    "unseen_word_models": "postag.taggers.hmm.unseen",
    "word_features": "postag.taggers.crf.word_features",
    "tokenizers": "postag.tokenizers.base",
    "lemmatizers": "postag.pipeline.lemmatizers.base",
    "formats": "postag.formats",
    "datasets": "postag.datasets",
}
"""The module that makes the registry of each kind of plug-in."""


class Registry[Base]:
    """The subclasses of one base class, by name.

    A class gets here as a built-in, by `register`, or by an entry point in the group
    `postag.<kind>`. Built-ins and entry points are imported when they are first asked for.
    """

    by_kind: ClassVar[dict[str, Registry[Any]]] = {}

    def __init__(self, kind: str, base: type, built_ins: Mapping[str, str]) -> None:
        """`kind` is a plural such as "taggers"; `built_ins` maps names to "module:Class"."""
        self.kind, self.base = kind, base
        self._built_ins = dict(built_ins)
        self._classes: dict[str, type[Base]] = {}
        Registry.by_kind[kind] = self

    @staticmethod
    def of_kind(kind: str) -> Registry[Any]:
        if kind not in Registry.by_kind and kind in HOMES:
            import_module(HOMES[kind])
        if kind not in Registry.by_kind:
            raise OptionError(f"nothing is registered as {kind!r}")
        return Registry.by_kind[kind]

    def register[Class: type](self, name: str) -> Callable[[Class], Class]:
        """A class decorator. Put it above `@attrs.frozen`, which makes a new class."""

        def add(cls: Class) -> Class:
            path = self._path(name)
            taken = _path_of(self._classes[name]) if name in self._classes else path
            # The same path is the same class: an entry point, or a notebook cell run again.
            if taken not in (None, _path_of(cls)) and not _is_exported_as(cls, path):
                raise PluginError(f"{name!r} is already among the {self.kind}, as {taken}")
            self._classes[name] = self._checked(name, cls)
            return cls

        return add

    def __getitem__(self, name: str) -> type[Base]:
        if not isinstance(name, str):
            raise OptionError(f"name one of the {self.kind} with a string, not {name!r:.40}")
        if name not in self._classes:
            path = self._path(name)
            if path is None:
                names = ", ".join(self.names())
                choices = f"choose from {names}" if names else "none is registered"
                raise OptionError(f"{name!r} is not among the {self.kind}; {choices}")
            try:
                found = resolve_name(path)
            except (ImportError, AttributeError) as error:
                raise PluginError(f"cannot load {name!r}: {error}") from error
            self._classes[name] = self._checked(name, found)
        return self._classes[name]

    def instance(self, given: Base | str) -> Base:
        """The object itself, or for a name, an instance of that class with its defaults."""
        if isinstance(given, str):
            return self[given]()
        if not isinstance(given, self.base):
            raise OptionError(
                f"pass an instance of a {self.base.__name__} or its name, not {given!r:.60}"
            )
        return given

    def __contains__(self, name: str) -> bool:
        return name in self._classes or self._path(name) is not None

    def names(self) -> list[str]:
        return sorted({*self._built_ins, *self._entry_points, *self._classes})

    def name_of(self, cls: type) -> str | None:
        """The name of exactly this class, found without importing any other."""
        for name, known in self._classes.items():
            if known is cls:
                return name
        for name, path in self._built_ins.items():
            if path == _path_of(cls):
                return name
        exports = (name for name in self._entry_points if _is_exported_as(cls, self._path(name)))
        return next(exports, None)

    def _path(self, name: str) -> str | None:
        if name in self._built_ins:  # Scanning installed packages is slow, so it comes last.
            return self._built_ins[name]
        paths = sorted(self._entry_points.get(name, ()))
        if len(paths) > 1:
            raise PluginError(f"{name!r} is among the {self.kind} twice: {' and '.join(paths)}")
        return paths[0] if paths else None

    @cached_property
    def _entry_points(self) -> dict[str, set[str]]:
        from importlib.metadata import entry_points

        paths: dict[str, set[str]] = {}
        for entry in entry_points(group=f"postag.{self.kind}"):
            if entry.name in self._built_ins:
                raise PluginError(f"{entry.value} claims {entry.name!r}, a built-in name")
            paths.setdefault(entry.name, set()).add(entry.value)
        return paths

    def _checked(self, name: str, found: object) -> type[Base]:
        if not (isinstance(found, type) and issubclass(found, self.base)):
            raise PluginError(f"{name!r} must be a subclass of {self.base.__name__}, not {found!r}")
        return cast(type[Base], found)


def _path_of(cls: type) -> str:
    return f"{cls.__module__}:{cls.__qualname__}"


def _is_exported_as(cls: type, path: str | None) -> bool:
    """Whether "package:Class" names this class, which may live deeper in that package."""
    module, _, name = (path or "").partition(":")
    return name == cls.__qualname__ and f"{cls.__module__}.".startswith(f"{module}.")


parts: Registry[object] = Registry(
    "parts",
    object,
    {
        "grammar": "postag.parsing.grammar:SavedGrammar",
        "vocabulary": "postag.text.vocabulary:Vocabulary",
        "word-counts": "postag.taggers.word_counts:WordCounts",
        "hmm-counts": "postag.taggers.hmm.counts:HMMCounts",
        "tag-counts": "postag.taggers.hmm.tag_counts:TagCounts",
        "feature-weights": "postag.taggers.crf.weights:FeatureWeights",
        "word-clusters": "postag.taggers.crf.word_clusters:WordClusters",
        "key-counts": "postag.pipeline.tokenizer.counts:KeyCounts",
        "classifier": "postag.pipeline.tokenizer.classifier:Classifier",
        "boundary-model": "postag.pipeline.tokenizer.boundaries:BoundaryModel",
        "multiword-model": "postag.pipeline.tokenizer.multiword:MultiwordModel",
        "joint-tags": "postag.pipeline.morphology.joint_tags:JointTags",
        "morphology": "postag.pipeline.morphology.model:Morphology",
        "lemma-dictionary": "postag.pipeline.lemmatizers.dictionary:LemmaDictionary",
        "edit-rule-table": "postag.pipeline.lemmatizers.rules:EditRules",
    },
)
"""The attrs classes that are saved inside a model without being plug-ins of any kind."""
