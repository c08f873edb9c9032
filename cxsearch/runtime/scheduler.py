"""Sharing time between engines.

An engine is a *lane*: a generator that yields short tasks and is sent their results. Tasks carry all that
they need, so they run anywhere and can be run again. All shared state stays with the lanes, in one process.
"""

import signal
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass
from math import inf
from typing import Any

from cxsearch.runtime.budget import CANCELLED, POLL, Budget, Undecided
from cxsearch.runtime.executors import workers
from cxsearch.search.settings import Settings

# How long past the deadline a task may take to hand in what it has.
GRACE = 0.7
_RESTARTS = 3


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
    spent: float = 0
    task: Task | None = None
    busy: bool = False
    idle: bool = False
    """Whether it had nothing to do when it was last asked."""

    def advance(self, result: Any = None) -> None:
        try:
            self.task = self.steps.send(result)
        except StopIteration:
            self.task = None
        self.idle = self.task is None


def perform(task: Task, work: float, seconds: float, timed: bool) -> tuple[Any, float, float]:
    """The task's result, with the work and the seconds that it took."""
    budget, start = Budget.of(work, seconds, timed), time.monotonic()
    try:
        result = task.function(budget, *task.arguments)
    except Undecided:
        result = None
    return result, max(work - budget.work, 0.01), time.monotonic() - start


@contextmanager
def _ctrl_c_ends_budgets() -> Iterator[None]:
    """An exception at a random point can be swallowed by a solver's destructor, or leave it half built."""
    main = threading.current_thread() is threading.main_thread()
    if not main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return

    def cancel(*_: object) -> None:
        CANCELLED.set()
        # A second Ctrl-C stops even what never looks at its budget.
        signal.signal(signal.SIGINT, signal.default_int_handler)

    signal.signal(signal.SIGINT, cancel)
    try:
        yield
        if CANCELLED.is_set():
            raise KeyboardInterrupt
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        CANCELLED.clear()


class Scheduler:
    def __init__(self, settings: Settings, portable: bool = True) -> None:
        """Python functions are not `portable`: they run in this process unless jobs are asked for."""
        self.settings, self.budget = (
            settings,
            Budget.of(settings.work, settings.seconds, settings.work == inf),
        )
        self._asked = settings.jobs or (None if portable or settings.scheduler else 1)
        self.jobs = 1
        self.interrupted = False

    @property
    def capacity(self) -> float:
        """The whole budget, in the units of `Lane.spent`."""
        return self.settings.seconds * self.jobs if self.budget.timed else self.settings.work

    def run(self, active: Callable[[], Iterable[Lane]]) -> None:
        """Run the lanes that `active` names, until it names none with work to do or the budget ends."""
        for restarts in range(_RESTARTS + 1):
            running: dict[Future[Any], Lane] = {}
            try:
                with (
                    _ctrl_c_ends_budgets(),
                    workers(self._asked, self.settings.scheduler) as (executor, self.jobs),
                ):
                    self._loop(executor, active, running)
                return
            except KeyboardInterrupt:
                self.interrupted = True
                return
            except BrokenExecutor:
                # A worker was killed. The lanes still hold their tasks, so a new pool loses nothing.
                if restarts == _RESTARTS:
                    raise OSError("worker processes keep dying; the machine may be out of memory") from None
                for lane in running.values():
                    lane.busy = False

    def _loop(
        self, executor: Executor, active: Callable[[], Iterable[Lane]], running: dict[Future[Any], Lane]
    ) -> None:
        while self.budget.seconds > -GRACE:
            lanes = list(active())
            idle = sum(lane.idle for lane in lanes)
            for lane in sorted(lanes, key=lambda lane: (lane.delay + lane.spent) / lane.share):
                if len(running) >= self.jobs or self.budget.spent:
                    break
                if not lane.task:
                    lane.advance()
                if lane.task and not lane.busy:
                    work = min(lane.task.work, self.budget.work)
                    running[
                        executor.submit(perform, lane.task, work, self.budget.seconds, self.budget.timed)
                    ] = lane
                    lane.busy = True
            if not any(lane.busy for lane in lanes):
                # Lanes that have just run out of work may make way for others.
                if sum(lane.idle for lane in lanes) > idle:
                    continue
                return
            done, _ = wait(running, 2 * POLL, FIRST_COMPLETED)
            for future in done:
                result, work, seconds = future.result()
                lane = running.pop(future)
                self.budget.work -= work
                lane.spent += seconds if self.budget.timed else work
                lane.busy = False
                lane.advance(result)
