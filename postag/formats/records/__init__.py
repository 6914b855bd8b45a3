"""Files of records, each with a text in one of its fields: JSON Lines, CSV, TSV and Parquet.

`base` has the interfaces, and `json_lines`, `delimited` and `parquet` each read and write one kind
of file. `added` makes the fields that hold a text's words, and `json_types` finds Arrow types for
the values of JSON.
"""

from importlib import import_module
from importlib.util import find_spec

from postag.errors import InputError, MissingExtraError, OptionError
from postag.files import FilePath
from postag.formats.detection import records_named_by_extension
from postag.formats.records.base import RecordFile
from postag.formats.sources import shown

_CLASSES = {
    "jsonl": ("json_lines", "JsonLinesFile"),
    "csv": ("delimited", "CsvFile"),
    "tsv": ("delimited", "TsvFile"),
    "parquet": ("parquet", "ParquetFile"),
}
RECORD_FORMATS = tuple(_CLASSES)


def record_class(name: str) -> type[RecordFile]:
    """The class for one of `RECORD_FORMATS`. Only Parquet's needs pyarrow."""
    if name == "parquet" and find_spec("pyarrow") is None:
        raise MissingExtraError.of("arrow")
    module, attribute = _CLASSES[name]
    found: type[RecordFile] = getattr(import_module(f"{__name__}.{module}"), attribute)
    return found


def record_format_of(path: FilePath, format: str | None) -> str:
    """The format of an input, which is `format` or else what its extension says."""
    choices = ", ".join(RECORD_FORMATS)
    if format is not None and format not in RECORD_FORMATS:
        raise OptionError(f"{format} has no fields for --text-field; choose from {choices}")
    name = format or records_named_by_extension(path)
    if name is None or name not in RECORD_FORMATS:
        raise InputError(f"--text-field needs records; give --format one of {choices}", shown(path))
    return name
