"""Sharing a budget between lanes: the one that has had least of its share goes next."""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait

from cxsearch.errors import WorkerError
from cxsearch.runtime.budget import GRACE, POLL, Budget
from cxsearch.runtime.tasks import Lane, Order, Outcome
from cxsearch.runtime.workers import WorkerLost, Workers

# A task that outlives so many workers is their killer, or the machine is in trouble.
_MOST_LOSSES = 3


class Scheduler:
    def __init__(self, workers: Workers, budget: Budget) -> None:
        self.workers, self.budget = workers, budget
        self.errors: list[Exception] = []
        """What has gone wrong in lanes. Each error ends its own lane, and no other."""
        self._running: dict[Future[Outcome], Lane] = {}
        self._finished = 0

    def run(self, active: Callable[[], Iterable[Lane]], tick: Callable[[], None]) -> None:
        """Run the lanes that `active` names, until none has work to do or the budget ends.

        `tick` is called several times a second, whatever the tasks are doing.
        """
        while self.budget.seconds > 0:
            lanes = list(active())
            idle = sum(lane.idle for lane in lanes)
            self._start(lanes)
            if not any(lane.busy for lane in lanes):
                # Lanes that have just run out of work may make way for others.
                if sum(lane.idle for lane in lanes) > idle:
                    continue
                if not self._running or self.budget.work <= 0 or not any(lane.task for lane in lanes):
                    return
            # With every worker busy, nothing is asked of the lanes. So one job repeats, however long it
            # takes.
            while not self._collect(POLL) and self.budget.seconds > 0:
                self.workers.check(self._finished, last=False)
                tick()
                if len(self._running) < self.workers.ready:
                    break
            tick()
        self._wind_down()

    def _start(self, lanes: list[Lane]) -> None:
        for lane in sorted(lanes, key=lambda lane: (lane.delay + lane.spent) / (lane.share * lane.weight)):
            if len(self._running) >= self.workers.ready or self.budget.spent:
                return
            if not lane.task:
                self._advance(lane)
            if lane.task and not lane.busy:
                work = min(lane.task.work, self.budget.work)
                order = Order(lane.task, work, self.budget.seconds, self.budget.timed)
                self._running[self.workers.submit(order)], lane.busy = lane, True

    def _collect(self, seconds: float) -> bool:
        """Hand finished tasks back to their lanes, and say if there were any."""
        done, _ = wait(self._running, seconds, FIRST_COMPLETED)
        for future in done:
            lane = self._running.pop(future)
            lane.busy = False
            try:
                outcome = future.result()
            except WorkerLost as loss:
                # The lane still holds its task, so it is run again.
                self.workers.check(self._finished, last=False)
                lane.lost += 1
                if lane.lost > _MOST_LOSSES:
                    self._fail(lane, WorkerError(f"workers keep dying under one task (last by {loss})"))
            except Exception as error:
                self._fail(lane, error)
            else:
                self._finished += 1
                self.budget.work -= outcome.work
                lane.spent += outcome.seconds if self.budget.timed else outcome.work
                self._advance(lane, outcome.result)
        return bool(done)

    def _advance(self, lane: Lane, result: object = None) -> None:
        try:
            lane.advance(result)
        except Exception as error:
            self._fail(lane, error)

    def _fail(self, lane: Lane, error: Exception) -> None:
        lane.fail(error)
        self.errors.append(error)

    def _wind_down(self) -> None:
        """Give the running tasks a moment to hand in what they have."""
        interrupted = self.budget.stop.is_set()
        start = time.monotonic() if interrupted else self.budget.deadline
        # A task may use half of the moment to polish a find, unless the user wants out.
        for end in (start if interrupted else start + GRACE / 2, start + GRACE):
            while self._running and self._collect(max(end - time.monotonic(), 0)):
                pass
            self.workers.stop()
        if not interrupted:
            self.workers.check(self._finished, last=True)
