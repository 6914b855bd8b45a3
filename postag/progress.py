"""A progress bar for long work, shown only on a terminal."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

QUIET_SECONDS = 0.5  # Work that ends sooner shows no bar, and never imports rich.

_terminal = threading.Lock()


@contextmanager
def progress(description: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Yield a function that advances the bar. Work nested in other work shows no bar."""
    if not (sys.stderr and sys.stderr.isatty() and _terminal.acquire(blocking=False)):
        yield lambda amount: None
        return
    with ExitStack() as stack:
        stack.callback(_terminal.release)
        shows_at, done = time.monotonic() + QUIET_SECONDS, 0.0
        show: Callable[[float], None] | None = None

        def advance(amount: float) -> None:
            nonlocal done, show
            done += amount
            if show is None and time.monotonic() >= shows_at:
                show = stack.enter_context(_bar(description, total))
            if show is not None:
                show(done)

        yield advance


@contextmanager
def _bar(description: str, total: float | None) -> Iterator[Callable[[float], None]]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(description), total=total)
        yield lambda done: bar.update(task, completed=done)
