"""Ctrl-C while Numba compiles or loads a kernel.

LLVM calls back into Python, and its objects have finalizers. A `KeyboardInterrupt` that is raised
in either is printed and dropped, and can leave a kernel half loaded.
"""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any


@contextmanager
def deferring_interrupts() -> Iterator[None]:
    """Hold `KeyboardInterrupt` back until the next compiler pass starts, or the block ends."""
    received: list[int] = []

    def raise_if_received() -> None:
        if received and _is_main_thread():
            raise KeyboardInterrupt

    with ExitStack() as stack:
        stack.callback(raise_if_received)
        numbers = [
            number
            for number in (signal.valid_signals() if _is_main_thread() else ())
            if signal.getsignal(number) is signal.default_int_handler
        ]
        for number in numbers:
            stack.callback(signal.signal, number, signal.default_int_handler)
            signal.signal(number, lambda number, frame: received.append(number))
        if numbers:
            with suppress(Exception):  # Without Numba's events, the interrupt comes at the end.
                stack.enter_context(_before_each_pass(raise_if_received))
        yield


def _is_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


def _before_each_pass(callback: Callable[[], None]) -> Any:
    from numba.core import event

    class Listener(event.Listener):
        def on_start(self, event: object) -> None:
            callback()

        def on_end(self, event: object) -> None:
            pass

    return event.install_listener("numba:run_pass", Listener())
