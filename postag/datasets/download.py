"""Fetching one file over HTTP, with patience for a busy server."""

import time
from datetime import UTC
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from importlib import import_module
from itertools import count
from pathlib import Path
from types import SimpleNamespace

from postag.progress import progress

TIMEOUT_SECONDS = 30  # Of silence from the server, not for the whole download.
TRIES = 5
LONGEST_WAIT_SECONDS = 120  # A longer wait would look like a hang, so the user is told instead.

_BUSY = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)


class NotPublishedError(Exception):
    """The server answered that it has no such file."""


class ServerBusyError(OSError):
    """The server stayed busy for longer than is worth waiting."""


def download(url: str, path: Path, description: str) -> None:
    """Write the file at `url` to `path`. Any failure but a 404 is an `OSError`."""
    for tries in count(1):
        try:
            return _fetch(url, path, description)
        except OSError as error:
            response = getattr(error, "response", None)
            if response is None or response.status_code not in (*_BUSY, HTTPStatus.NOT_FOUND):
                raise
        if response.status_code == HTTPStatus.NOT_FOUND:
            raise NotPublishedError(url)
        wait = _seconds_to_wait(response.headers.get("Retry-After", ""), default=2 ** (tries - 1))
        busy = f"the server is busy (HTTP {response.status_code})"
        if wait > LONGEST_WAIT_SECONDS:
            raise ServerBusyError(f"{busy}, and asks for a wait of {wait:,.0f} seconds")
        if tries == TRIES:
            raise ServerBusyError(f"{busy} after {TRIES} tries")
        time.sleep(wait)


def _fetch(url: str, path: Path, description: str) -> None:
    fetch = import_module("pooch").HTTPDownloader(chunk_size=1 << 16, timeout=TIMEOUT_SECONDS)
    with path.open("wb") as file, progress(description) as advance:
        sink = SimpleNamespace(write=lambda data: advance(file.write(data)), flush=file.flush)
        fetch(url, sink, None)


def _seconds_to_wait(retry_after: str, default: float) -> float:
    """The header Retry-After holds a number of seconds or a date in UTC."""
    if retry_after.strip().isdecimal():
        return float(retry_after)
    try:
        date = parsedate_to_datetime(retry_after)
    except ValueError, OverflowError:
        return default
    return max(date.replace(tzinfo=date.tzinfo or UTC).timestamp() - time.time(), 0)
