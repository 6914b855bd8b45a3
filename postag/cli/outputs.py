"""Guards for `-o *.txt`, which the shell turns into an output that is a corpus."""

import zipfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from postag.errors import InputError, OutputError
from postag.files import check_writable


def check_model_output(path: str, inputs: Iterable[str], kind: str = "model") -> None:
    """Refuse to replace a file that holds anything but a model, or a grammar if that is `kind`."""
    check_writable(path, inputs)
    file = Path(path)
    if not file.is_file() or not file.stat().st_size or _is_model(file):
        return
    if not (kind == "grammar" and _has_rules(file)):
        raise OutputError(f"{path}: exists and is not a {kind}; name another file, or remove it")


def _is_model(file: Path) -> bool:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(file) as archive:
        return "postag.json" in archive.namelist()
    return file.suffix == ".postag"  # A damaged one.


def _has_rules(file: Path) -> bool:
    from postag.formats.sources import read_blocks

    with suppress(InputError):
        return b" -> " in next(read_blocks(file), b"")
    return False
