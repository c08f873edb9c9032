"""How much a task may spend: work, which repeats from run to run, and a wall-clock deadline."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from math import inf
from threading import Event
from typing import TypeVar

T = TypeVar("T")

POLL = 0.05
"""Seconds between two looks at the clock and at a request to stop."""
GRACE = 0.5
"""How long past the deadline a task may take to hand in what it has."""

_DEADLINE = ContextVar("deadline", default=inf)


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
    stop: Event = field(default_factory=Event)
    """Once this is set, the time is up."""

    @property
    def seconds(self) -> float:
        return -inf if self.stop.is_set() else self.deadline - time.monotonic()

    @property
    def spent(self) -> bool:
        return self.work <= 0 or self.seconds <= 0

    def check(self) -> None:
        if self.seconds <= 0:
            raise Undecided

    def aside(self, work: float, overtime: float = 0) -> "Budget":
        """A separate allowance of work under the same clock."""
        return replace(self, work=work, deadline=self.deadline + overtime)

    @contextmanager
    def in_force(self) -> Iterator[None]:
        """Let `seconds_left` answer for this budget."""
        token = _DEADLINE.set(self.deadline)
        try:
            yield
        finally:
            _DEADLINE.reset(token)

    @property
    def steps(self) -> float:
        """The work that a solver may count off in its own steps."""
        return inf if self.timed else max(self.work, 0)

    def count(self, work: float) -> None:
        """Charge for a solver's steps, and a little for the call, so that no loop of calls is free."""
        self.work -= 0 if self.timed else work + 0.001

    def run(self, solve: Callable[[], T], stop: Callable[[], object]) -> tuple[T, bool]:
        """Run native code in a thread, so that the budget can stop it; and say if it did."""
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
                    wait([future], POLL / 2)
        self.work -= time.monotonic() - start if self.timed else 0
        return future.result(), stopped


def seconds_left() -> float:
    """For code that is handed no budget but must not start something long: the time until the deadline."""
    return _DEADLINE.get() - time.monotonic()
