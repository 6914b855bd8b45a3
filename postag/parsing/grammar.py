"""A probabilistic context-free grammar, and its files."""

import base64
import re
import zipfile
from collections.abc import Iterable
from pathlib import Path

import attrs

from postag import storage
from postag.errors import InputError, ModelFileError
from postag.files import FilePath
from postag.formats.brackets import ROOT_LABEL
from postag.formats.sources import read_text, shown
from postag.formats.writing import writing
from postag.frozen import PickledByArguments
from postag.parsing.induction import refined_grammar, treebank_rules
from postag.parsing.notation import MARK, Definition, format_definition, parse_definition
from postag.parsing.rules import Rule, check_rules
from postag.parsing.tree import Tree
from postag.taggers.base import Tagger
from postag.text.batch import Batch

# Below this line, a text file holds the tagger's model file in Base64, as comments.
_TAGGER_LINE = re.compile(f"\n(?:{MARK}|%)tagger\n")


@attrs.frozen
class SavedGrammar:
    """A grammar in a model file."""

    text: str = attrs.field(validator=attrs.validators.instance_of(str))
    tagger: Tagger | None


def _as_rules(rules: Iterable[Rule]) -> tuple[Rule, ...]:
    return tuple(Rule(parent, tuple(children), float(p)) for parent, children, p in rules)


@attrs.frozen(eq=False, repr=False)
class Grammar(PickledByArguments):
    """Rules of any length. Their probabilities need not sum to 1.

    The labels of a `refined` grammar carry marks, such as `NP^S`, that its parses do not show.
    Its `tagger`, if it has one, scores the words.
    """

    rules: tuple[Rule, ...] = attrs.field(converter=_as_rules)
    start: str = ROOT_LABEL
    refined: bool = False
    tagger: Tagger | None = None

    def __attrs_post_init__(self) -> None:
        check_rules(self.rules, self.start)
        if self.tagger is not None:  # One that has no marginals is refused now, not when parsing.
            self.tagger.query_lattice(Batch.of([]))

    @classmethod
    def from_text(cls, text: str, start: str | None = None) -> Grammar:
        """Read `0.8 S -> NP VP`, or NLTK's `S -> NP VP [0.8] | 'hi' [0.2]`."""
        return cls(*parse_definition(text, None, start))

    @classmethod
    def read(cls, path: FilePath, start: str | None = None, encoding: str | None = None) -> Grammar:
        """Read a file in either notation, or a model file."""
        if _names_model_file(path) or (Path(path).is_file() and zipfile.is_zipfile(path)):
            saved = storage.load(path, SavedGrammar)
            text, tagger = saved.text, saved.tagger
        else:
            text, *encoded = _TAGGER_LINE.split(read_text(path, encoding), maxsplit=1)
            tagger = _decode_tagger(encoded[0], shown(path)) if encoded else None
        return cls(*parse_definition(text, shown(path), start), tagger)

    @classmethod
    def train(cls, trees: Iterable[Tree], tagger: Tagger | str | None = "crf") -> Grammar:
        """The most accurate grammar for a treebank: refined, smoothed, and open to unseen words.

        `tagger` is the name of one to train on the same trees, a trained one, or None.
        """
        rules, trained = refined_grammar(trees, tagger)
        return cls(rules, ROOT_LABEL, True, trained)

    @classmethod
    def of_trees(cls, trees: Iterable[Tree]) -> Grammar:
        """The textbook grammar of a treebank: its own rules, by their relative frequencies."""
        return cls(treebank_rules(trees))

    def to_text(self, notation: str = "nltk") -> str:
        """The rules, in the notation "nltk" or "course"."""
        return format_definition(Definition(self.rules, self.start, self.refined), notation)

    def write(self, path: FilePath, notation: str = "nltk") -> None:
        """Write text, or a model file if the name ends in .postag. Both keep the tagger."""
        text = self.to_text(notation)
        if _names_model_file(path):
            storage.save(SavedGrammar(text, self.tagger), path)
            return
        if self.tagger is not None:
            text += f"\n{MARK}tagger\n{_encode_tagger(self.tagger)}"
        with writing(path) as write:
            write(text.encode())

    def __repr__(self) -> str:
        return f"Grammar({len(self.rules)} rules, start={self.start!r})"


def _names_model_file(path: FilePath) -> bool:
    return Path(path).suffix.lower() == ".postag"


def _encode_tagger(tagger: Tagger) -> str:
    lines = base64.encodebytes(storage.saved_bytes(tagger)).decode().split()
    return "".join(f"# {line}\n" for line in lines)


def _decode_tagger(encoded: str, path: str) -> Tagger:
    problem = f"cannot read the tagger below the line '{MARK}tagger'"
    try:
        data = base64.b64decode("".join(encoded.replace("#", "").split()), validate=True)
        return storage.load_bytes(data, Tagger, problem)  # type: ignore[type-abstract]
    except ModelFileError as error:
        raise InputError(str(error), path) from error
    except ValueError as error:
        cause = "it is cut short or edited; rules belong above that line"
        raise InputError(f"{problem}: {cause}", path) from error
