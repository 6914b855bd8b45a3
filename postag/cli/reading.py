"""The options that say how to read files, as one `Reader`."""

from collections.abc import Callable, Iterator, Sequence
from functools import wraps
from typing import Any

from postag.cli import options
from postag.cli.printing import say
lazy from postag.formats import Reader
lazy from postag.taggers.base import Tagger
lazy from postag.text.batch import Batch
lazy from postag.text.corpus import Corpus
lazy from postag.tokenizers.base import Tokenizer

_READER_FIELDS = ("format", "column", "word_column", "encoding", "tokenizer")


def with_reader(command: Callable[..., None]) -> Callable[..., None]:
    """Add the reading options to a command, which gets them, and any --tokenizer, as `reader`."""

    @options.format
    @options.column
    @options.word_column
    @options.encoding
    @wraps(command)
    def run(**arguments: Any) -> None:
        chosen = {name: arguments.pop(name, None) for name in _READER_FIELDS}
        command(reader=options.reader_of(**chosen), **arguments)

    return run


def read_gold(reader: Reader, tagset: Sequence[str], files: Sequence[str]) -> Corpus:
    """Unless --column says otherwise, the main layer is the one with the model's kind of tag."""
    from postag.taggers.target import gold_layer

    corpus = reader.corpus(files)
    name = corpus.main if reader.column else gold_layer(corpus, tagset)
    if name == corpus.main:
        return corpus
    say(f"reading the {name} column, which suits the model's tags; --column names another")
    return corpus.with_main(name)


def read_untagged(reader: Reader, tagger: Tagger, files: Sequence[str]) -> Batch:
    """The words of files in any format, with raw text split as the model splits it."""
    from postag.taggers.layered import tokenizer_of

    batches = untagged_batches(reader, tagger.tagset, tokenizer_of(tagger), files)
    return Batch.concatenate(list(batches))


def untagged_batches(
    reader: Reader, tagset: tuple[str, ...], tokenizer: Tokenizer, files: Sequence[str]
) -> Iterator[Batch]:
    """The same as a stream, for a model that has this tagset and this tokenizer."""

    plain = Reader(
        encoding=reader.encoding,
        tokenizer=reader.tokenizer,
        model_tokenizer=tokenizer,
        tagset=tagset,
    )
    return (piece.read().batch for piece in plain.pieces(files))
