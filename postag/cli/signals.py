"""Stopping the program on Ctrl-C, SIGTERM or SIGHUP: at once, quietly, and with no partial file.

Each of them raises `KeyboardInterrupt`, so that the command cleans up as it does after an error.
Python cannot raise it inside a kernel or LLVM, and drops it inside a finalizer, so a watchdog
thread also hears of the signal. It ends the process if the command has not ended by itself.
"""

import os
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from postag.files import remove_temporary_paths

GRACE_SECONDS = 0.25  # Enough to close files and erase a progress bar, and still felt as at once.

_FINISHED = 0  # Sent to the watchdog in place of a signal's number.
_DEFAULT_HANDLERS = (signal.SIG_DFL, signal.default_int_handler)


@contextmanager
def stopping_on_signals() -> Iterator[None]:
    """If a signal comes during the block, exit with 128 plus its number, as a shell reports it."""
    stops = [getattr(signal, name, None) for name in ("SIGINT", "SIGTERM", "SIGHUP")]
    # A signal that is ignored, as under nohup, stays ignored.
    numbers = [n for n in stops if n is not None and signal.getsignal(n) in _DEFAULT_HANDLERS]
    receiver, sender = map(_renumbered, socket.socketpair())
    sender.setblocking(False)
    finished = threading.Event()
    watchdog = threading.Thread(target=_watch, args=(receiver, numbers, finished), daemon=True)
    report_unraisable = sys.unraisablehook

    def report_all_but_interrupts(unraisable: sys.UnraisableHookArgs) -> None:
        if unraisable.exc_type is not KeyboardInterrupt:
            report_unraisable(unraisable)

    with receiver, sender, ExitStack() as stack:
        watchdog.start()
        stack.callback(watchdog.join)
        stack.callback(finished.set)
        stack.callback(sender.send, bytes([_FINISHED]))
        stack.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(sender.fileno()))
        stack.callback(setattr, sys, "unraisablehook", report_unraisable)
        sys.unraisablehook = report_all_but_interrupts
        for number in numbers:
            stack.callback(signal.signal, number, signal.signal(number, signal.default_int_handler))
        yield


def _renumbered(end: socket.socket) -> socket.socket:
    """Keep off descriptors 0 to 9, which a user may name by mistake, as in `-o /dev/fd/3`."""
    if sys.platform == "win32":
        return end
    import fcntl

    with end:
        return socket.socket(fileno=fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 10))


def _watch(receiver: socket.socket, numbers: list[int], finished: threading.Event) -> None:
    while (number := receiver.recv(1)[0]) != _FINISHED:
        if number in numbers:
            finished.wait(GRACE_SECONDS)
            remove_temporary_paths()
            os._exit(128 + number)
