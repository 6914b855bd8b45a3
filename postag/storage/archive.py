"""The container of a model file: its members, their sizes and its version."""

import json
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import BinaryIO

from postag.arrays import require
from postag.errors import ModelFileError

FORMAT_VERSION = 2  # It adds pipelines. What version 1 holds is stored as it was there.
INDEX = "postag.json"
LARGEST_EXPANSION = 100  # No file unpacks to more than this many times its size.
LARGEST_COMPRESSED = 1 << 26  # Bigger members are neural weights, which barely shrink.


def write_archive(file: BinaryIO, description: object, members: Mapping[str, bytes]) -> None:
    index = json.dumps({"version": FORMAT_VERSION, "model": description}, indent=1).encode()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in {INDEX: index, **members}.items():
            member = zipfile.ZipInfo(name)  # Undated, so that equal models are equal files.
            member.create_system, member.external_attr = 3, 0o644 << 16
            archive.writestr(member, content, _compression_for(content))


def _compression_for(content: bytes) -> int:
    if len(content) > LARGEST_COMPRESSED:
        return zipfile.ZIP_STORED
    worthwhile = 1.1 < len(content) / len(zlib.compress(content)) < LARGEST_EXPANSION
    return zipfile.ZIP_DEFLATED if worthwhile else zipfile.ZIP_STORED


@contextmanager
def open_archive(source: BinaryIO) -> Iterator[tuple[object, Callable[[str], bytes]]]:
    """Yield the model's description, and a function that reads each member once."""
    try:
        archive = zipfile.ZipFile(source)
    except zipfile.BadZipFile as error:
        raise ModelFileError("not a postag model file, or one that was cut short") from error
    with archive, ThreadPoolExecutor(1) as reader:
        unread = {member.filename: member for member in archive.infolist()}
        if INDEX not in unread:
            raise ModelFileError(f"not a postag model file: it is a ZIP without {INDEX}")
        size = sum(member.file_size for member in unread.values())
        if size > LARGEST_EXPANSION * source.seek(0, os.SEEK_END):
            raise ModelFileError(
                f"would unpack to {size:,} bytes; the limit is {LARGEST_EXPANSION} times its size"
            )

        def unpack(member: zipfile.ZipInfo) -> bytes:
            plain = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
            require(plain, f"{member.filename!r} has an unknown compression")
            with archive.open(member) as file:
                return file.read(member.file_size)

        # Another thread unpacks while this one imports the model's code and loads its kernels.
        unpacked = {
            name: reader.submit(unpack, member)
            for name, member in unread.items()
            if member.compress_type == zipfile.ZIP_DEFLATED
        }

        def read_member(name: str) -> bytes:
            require(name in unread, f"{name!r} is missing")
            member = unread.pop(name)
            return unpacked.pop(name).result() if name in unpacked else unpack(member)

        index = json.loads(read_member(INDEX))
        version = index["version"]
        require(type(version) is int and version > 0, "it has no format version")
        if version > FORMAT_VERSION:
            raise ModelFileError(
                f"saved by a newer postag, in format version {version}; this one reads up to "
                f"{FORMAT_VERSION}, so upgrade it"
            )
        yield index["model"], read_member
