"""The one driver of all searches. However a search ends, what it holds is saved before anything is raised."""

import signal
import sys
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from math import inf

from cxsearch.display import Results
from cxsearch.errors import Interrupted
from cxsearch.problem.question import Question
from cxsearch.runtime import signals
from cxsearch.runtime.budget import Budget
from cxsearch.runtime.scheduler import Scheduler
from cxsearch.runtime.workers import OneThread, Workers
from cxsearch.search.job import Job, R, Resources
from cxsearch.search.keeper import Keeper
from cxsearch.search.settings import Settings

# The last save may run this far past `--time`. If it would take longer, the search ends that much sooner.
_SAVING_OVERTIME = 0.8
# But it always gets this share of the time, or these seconds if they are fewer.
_LEAST_SHARE, _LEAST_SECONDS = 0.3, 1
# The results are gathered this often at most, and for at most this share of the time.
_LOOK_SECONDS, _LOOK_SHARE = 0.2, 0.1
# The same for interim saves. A search that is over before the first one makes none.
_SAVE_SECONDS, _SAVE_SHARE = 1.5, 0.2
_FEW_QUESTIONS, _FEW_PROFILES = 4, 18


def drive(
    settings: Settings, start: Callable[[Resources], Job[R]], portable: bool = True, small: bool = False
) -> tuple[R, ...]:
    """Run the job that `start` makes. An error carries what was found as its `results`.

    A job that is not `portable`, as with Python functions, runs in this process unless jobs are asked for.
    A `small` one starts there.
    """
    with signals.deferred() as interruption, _process_settings():
        end = time.monotonic() + settings.seconds - settings.reserve
        budget = Budget(settings.work, end, settings.work == inf, interruption.stop)
        with budget.in_force():
            with closing(_workers(settings, portable, small, budget)) as workers:
                job, keeper = start(Resources(settings, workers.jobs, budget)), Keeper(settings)
                scheduler = Scheduler(workers, budget)
                try:
                    scheduler.run(job.lanes, _Watch(job, keeper, budget).tick)
                except KeyboardInterrupt:
                    interruption.number = interruption.number or signal.SIGINT
                except Exception as error:
                    scheduler.errors.append(error)
            results = keeper.finish(job.results(), job.byproducts())
            job.checkpoint(last=True)
        if interruption.number:
            raise Interrupted(results)
    for failure in scheduler.errors:
        vars(failure)["results"] = results
        raise failure
    return Results(results)


def is_small(questions: Sequence[Question]) -> bool:
    """Whether one core is likely to settle them before a second has started."""
    return len(questions) <= _FEW_QUESTIONS and sum(x.space.profiles for x in questions) <= _FEW_PROFILES


class _Watch:
    """Saves as the search goes, and keeps back the time that the last save will need."""

    def __init__(self, job: Job[R], keeper: Keeper, budget: Budget) -> None:
        self._job, self._keeper, self._budget, self._end = job, keeper, budget, budget.deadline
        self._earliest_end = time.monotonic() + min(budget.seconds * _LEAST_SHARE, _LEAST_SECONDS)
        self._next_look, self._next_save = time.monotonic() + _LOOK_SECONDS, time.monotonic() + _SAVE_SECONDS

    def tick(self) -> None:
        if (start := time.monotonic()) < self._next_look or self._budget.seconds <= 0:
            return
        self._keeper.update([*self._job.results(), *self._job.byproducts()])
        self._next_look = start + max(_LOOK_SECONDS, (time.monotonic() - start) / _LOOK_SHARE)
        self._job.checkpoint(last=False)
        if start >= self._next_save and self._keeper.save_interim(self._budget):
            self._next_save = start + max(_SAVE_SECONDS, (time.monotonic() - start) / _SAVE_SHARE)
        kept_back = max(self._keeper.seconds_to_finish - _SAVING_OVERTIME, 0)
        self._budget.deadline = max(self._end - kept_back, self._earliest_end)


def _workers(settings: Settings, portable: bool, small: bool, budget: Budget) -> Workers:
    if settings.scheduler:
        from cxsearch.runtime.cluster import Cluster

        return Cluster(settings.scheduler, settings.jobs, budget)
    jobs = settings.jobs or 1
    if portable and not settings.jobs:
        # Unlike the standard library's count, this one knows a container's quota.
        from loky import cpu_count

        jobs = cpu_count()
    if jobs == 1:
        return OneThread()
    from cxsearch.runtime.processes import LateProcesses, Processes

    return LateProcesses(jobs) if small and not settings.jobs else Processes(jobs)


@contextmanager
def _process_settings() -> Iterator[None]:
    """Lift the limit on an integer's digits for the search, and leave the user's process as it was."""
    digits = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        with warnings.catch_warnings():
            yield
    finally:
        sys.set_int_max_str_digits(digits)
