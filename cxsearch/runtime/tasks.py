"""Tasks, and the lanes that yield them.

A *lane* is a generator that yields short tasks and is sent their results. Tasks carry all that they need, so
they run anywhere and can be run again. All shared state stays with the lanes, in one process.
"""

import sys
import time
from collections.abc import Callable, Generator
from dataclasses import dataclass
from threading import Event
from typing import Any, NamedTuple

from cxsearch.runtime.budget import Budget, Undecided

# Every task is charged this much, so that a budget of work ends even if tasks return at once.
_LEAST_WORK = 0.01


@dataclass(frozen=True)
class Task:
    """`function(budget, *arguments)`. If it ends undecided, its result is None."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    work: float


Steps = Generator[Task | None, Any, None]
"""Yielding None means that there is nothing to do just now."""


@dataclass(eq=False)
class Lane:
    steps: Steps
    share: float = 1
    delay: float = 0
    """Added to what it has spent when lanes are ranked, so that quicker engines start first."""
    weight: float = 1
    """A factor on `share` for whoever borrows the lane, since its engine may change the share itself."""
    spent: float = 0
    task: Task | None = None
    busy: bool = False
    idle: bool = False
    """Whether it had nothing to do when it was last asked."""
    lost: int = 0
    """How many workers have died on its present task."""
    error: Exception | None = None

    def advance(self, result: Any = None) -> None:
        try:
            self.task = self.steps.send(result)
        except StopIteration:
            self.task = None
        self.idle, self.lost = self.task is None, 0

    def fail(self, error: Exception) -> None:
        self.steps.close()
        self.task, self.idle, self.error = None, True, error


class Order(NamedTuple):
    """A task with its share of the budget. It holds seconds, as clocks differ between machines."""

    task: Task
    work: float
    seconds: float
    timed: bool


class Outcome(NamedTuple):
    result: Any
    work: float
    seconds: float


def perform(order: Order, stop: Event | None = None) -> Outcome:
    # Input is held to 1,000 digits, but an exact number computed from it can be longer.
    sys.set_int_max_str_digits(0)
    start = time.monotonic()
    budget = Budget(order.work, start + order.seconds, order.timed, stop or Event())
    try:
        with budget.in_force():
            result = order.task.function(budget, *order.task.arguments)
    except Undecided:
        result = None
    return Outcome(result, max(order.work - budget.work, _LEAST_WORK), time.monotonic() - start)
