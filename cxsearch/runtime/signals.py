"""Signals that would end the process become a request to stop, so that what was found can be saved first.

An exception at a random point will not do: a solver's destructor can swallow it, or a file be left half done.
"""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

# Ctrl-C, `kill`, a closed terminal, and what batch systems send before they end a job. Windows lacks most.
_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK", "SIGUSR1", "SIGUSR2", "SIGXCPU", "SIGALRM")
# Signals often come in pairs, from `timeout` or an impatient hand. One that comes later than this is meant.
_PATIENCE = 3


@dataclass
class Interruption:
    stop: threading.Event = field(default_factory=threading.Event)
    number: int | None = None
    """The first signal."""
    _at: float = 0

    def note(self, number: int, frame: object = None) -> None:
        if self.number is None:
            self.number, self._at = number, time.monotonic()
            self.stop.set()
        elif time.monotonic() > self._at + _PATIENCE:
            raise KeyboardInterrupt


_listening: list[Interruption] = []


@contextmanager
def deferred(resend: bool = True) -> Iterator[Interruption]:
    """Note signals within the block. One that the program handles or ignores itself is left to it.

    With `resend`, a signal other than Ctrl-C takes its usual course after the outermost block.
    """
    if threading.current_thread() is not threading.main_thread():
        yield Interruption()
        return
    if _listening:
        yield _listening[0]
        return
    handlers = {n: signal.getsignal(n) for name in _NAMES if (n := getattr(signal, name, None))}
    usual = {n: x for n, x in handlers.items() if x in (signal.SIG_DFL, signal.default_int_handler)}
    _listening.append(interruption := Interruption())
    try:
        for number in usual:
            signal.signal(number, interruption.note)
        yield interruption
    finally:
        _listening.clear()
        for number, handler in usual.items():
            signal.signal(number, handler)
        if resend and interruption.number not in (None, signal.SIGINT):
            signal.raise_signal(interruption.number or 0)
