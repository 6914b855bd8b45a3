"""Streams worked on by threads: in order, with bounded memory, and never holding back a result."""

import threading
from collections.abc import Callable, Iterable, Iterator
from numbers import Integral
from queue import Empty, SimpleQueue

from postag.errors import OptionError


def ordered_map[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], workers: int
) -> Iterator[Result]:
    """A lazy `map` on `workers` threads. A result comes out even while `items` is waiting."""
    if not (isinstance(workers, Integral) and workers >= 1):
        raise OptionError(f"workers must be 1 or more, not {workers!r}")
    return map(function, items) if workers == 1 else _threaded_map(function, items, workers)


def _threaded_map[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], workers: int
) -> Iterator[Result]:
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(workers)
    try:
        for futures in arrivals((pool.submit(function, item) for item in items), workers):
            while futures:
                yield futures.pop(0).result()
    finally:
        pool.shutdown(cancel_futures=True)


def arrivals[Item](
    items: Iterable[Item],
    limit: int,
    size: Callable[[Item], int] = lambda item: 1,
    pause: float | None = None,
) -> Iterator[list[Item]]:
    """Group whatever `items` has produced so far, up to a total `size` of about `limit`.

    A thread reads ahead by one group, so a fast source gives full groups and a slow one gives each
    item as it comes. An error in the source is raised after the items before it. A wait of
    more than `pause` seconds gives one empty group.
    """
    arrived: SimpleQueue[tuple[Item] | BaseException | None] = SimpleQueue()
    room: SimpleQueue[int] = SimpleQueue()
    closed = threading.Event()

    def read() -> None:
        try:
            left = limit
            for item in items:
                left -= size(item)
                arrived.put((item,))
                while left <= 0 and not closed.is_set():
                    left += room.get()
                if closed.is_set():
                    return
            arrived.put(None)
        except BaseException as error:
            arrived.put(error)

    threading.Thread(target=read, daemon=True).start()
    try:
        while True:
            group: list[Item] = []
            try:
                message = arrived.get(timeout=pause)
            except Empty:
                yield []
                message = arrived.get()
            while isinstance(message, tuple):
                group += message
                if arrived.empty():
                    break
                message = arrived.get()
            if group:
                room.put(sum(map(size, group)))
                yield group
            if message is None:
                return
            if isinstance(message, BaseException):
                raise message
    finally:
        closed.set()
        room.put(0)
