"""How much a task may spend: work, which repeats from run to run, and a wall-clock deadline."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from math import inf
from typing import TypeVar

T = TypeVar("T")


class Undecided(Exception):
    """A solver gave no answer. This is never to be read as "there is no solution"."""


@dataclass
class Budget:
    work: float = inf
    """What is left, in units of about one second of one core. Each engine counts its own steps."""
    deadline: float = inf
    """On the clock of `time.monotonic`."""

    @classmethod
    def of(cls, work: float = inf, seconds: float = inf) -> "Budget":
        return cls(work, time.monotonic() + seconds)

    @property
    def seconds(self) -> float:
        return self.deadline - time.monotonic()

    @property
    def spent(self) -> bool:
        return self.work <= 0 or self.seconds <= 0

    def check(self) -> None:
        if self.seconds <= 0:
            raise Undecided

    def run(self, solve: Callable[[], T], stop: Callable[[], object]) -> T:
        """Run native code in a thread, so that both the deadline and Ctrl-C can stop it."""
        if self.spent:
            raise Undecided
        with ThreadPoolExecutor(1) as thread:
            future = thread.submit(solve)
            try:
                wait([future], min(self.seconds, 1e6))
            finally:
                # A stop that comes before the solver has started is lost, so it is repeated.
                while not future.done():
                    stop()
                    wait([future], 0.02)
            return future.result()
