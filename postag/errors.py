"""Every error that postag raises on purpose."""

from os import PathLike


class PostagError(Exception):
    """The root of the family. The command line prints one of these as a single line."""


class InputError(PostagError, ValueError):
    """Text, a corpus or a grammar that cannot be used as it is."""

    def __init__(
        self, cause: str, path: str | PathLike[str] | None = None, line: int | None = None
    ) -> None:
        super().__init__(cause, path, line)
        self.cause, self.path, self.line = cause, path, line

    def __str__(self) -> str:
        if self.path is None:
            return self.cause if self.line is None else f"line {self.line}: {self.cause}"
        place = self.path if self.line is None else f"{self.path}:{self.line}"
        return f"{place}: {self.cause}"


class LimitError(InputError):
    """Input past one of the limits in docs/limits.md."""


class InputTypeError(PostagError, TypeError):
    """An argument of the wrong type, such as a string where a list of words belongs."""


class OptionError(PostagError, ValueError):
    """An unknown name, or an option with a value that it cannot take."""


class OutputError(PostagError):
    """A result that cannot be written, to this place or in this format."""


class ModelFileError(PostagError):
    """A model that cannot be saved, or a file that does not hold a sound model."""


class PluginError(PostagError):
    """A tagger, smoother, decoder or other plug-in that broke its contract."""


class DatasetError(PostagError):
    """A dataset that is neither on this computer nor within reach."""


class MissingExtraError(PostagError, ImportError):
    """A feature whose optional dependencies are not installed."""

    @classmethod
    def of(cls, extra: str) -> MissingExtraError:
        return cls(f'this needs the {extra} extra: in the postag clone, pip install ".[{extra}]"')
