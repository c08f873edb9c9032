"""How much a task may spend: work, which repeats from run to run, and a wall-clock deadline."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from math import inf
from threading import Event
from typing import TypeVar

T = TypeVar("T")

CANCELLED = Event()
"""While this is set, every budget of the process has run out."""
POLL = 0.1


class Undecided(Exception):
    """A solver gave no answer. This is never to be read as "there is no solution"."""


@dataclass
class Budget:
    work: float = inf
    """What is left, in units of about one second of one core. Each engine counts its own steps."""
    deadline: float = inf
    """On the clock of `time.monotonic`."""
    timed: bool = False
    """Whether a solver's work is counted in seconds. Its steps repeat, but vary in how long they take."""

    @classmethod
    def of(cls, work: float = inf, seconds: float = inf, timed: bool = False) -> "Budget":
        return cls(work, time.monotonic() + seconds, timed)

    @property
    def seconds(self) -> float:
        return -inf if CANCELLED.is_set() else self.deadline - time.monotonic()

    @property
    def spent(self) -> bool:
        return self.work <= 0 or self.seconds <= 0

    def check(self) -> None:
        if self.seconds <= 0:
            raise Undecided

    @property
    def steps(self) -> float:
        """The work that a solver may count off in its own steps."""
        return inf if self.timed else max(self.work, 0)

    def count(self, work: float) -> None:
        """Charge for a solver's steps."""
        self.work -= 0 if self.timed else work + 0.001

    def run(self, solve: Callable[[], T], stop: Callable[[], object]) -> tuple[T, bool]:
        """Run native code in a thread so that the deadline and Ctrl-C can stop it; and say if one did."""
        if self.spent:
            raise Undecided
        start, stopped = time.monotonic(), False
        with ThreadPoolExecutor(1) as thread:
            future = thread.submit(solve)
            try:
                end = start + self.work if self.timed else inf
                while not future.done() and (left := min(self.seconds, end - time.monotonic())) > 0:
                    wait([future], min(left, POLL))
            finally:
                # A stop that comes before the solver has started is lost, so it is repeated.
                while not future.done():
                    stopped = True
                    stop()
                    wait([future], 0.02)
        self.work -= time.monotonic() - start if self.timed else 0
        return future.result(), stopped
