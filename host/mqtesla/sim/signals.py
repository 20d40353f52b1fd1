"""Keeps Ctrl-C from being lost while the emulator runs."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_ENDINGS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@contextmanager
def deferred() -> Iterator[None]:
    """Raises signals again afterwards: an exception inside a callback from C would be dropped."""
    if threading.current_thread() is not threading.main_thread():
        yield  # handlers never run here
        return
    caught: list[int] = []
    handlers = {each: signal.signal(each, lambda n, _: caught.append(n)) for each in _ENDINGS}
    try:
        yield
    finally:
        for each, handler in handlers.items():
            signal.signal(each, handler)
        for number in caught:
            signal.raise_signal(number)
