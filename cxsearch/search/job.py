"""What the driver runs, and what it gives a job to work with."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from cxsearch.problem.results import Result
from cxsearch.runtime.budget import Budget
from cxsearch.runtime.tasks import Lane
from cxsearch.search.settings import Settings

R = TypeVar("R", bound=Result)


@dataclass(frozen=True)
class Resources:
    settings: Settings
    jobs: int
    budget: Budget

    @property
    def capacity(self) -> float:
        """The whole budget, in the units of `Lane.spent`."""
        return self.settings.seconds * self.jobs if self.budget.timed else self.settings.work


class Job(Generic[R]):
    def lanes(self) -> list[Lane]:
        """Open whatever is due, and name the lanes that should run now. None means that the job is over."""
        raise NotImplementedError

    def results(self) -> Sequence[R]:
        """The answers as they stand. Asking changes nothing, so they can be saved at any moment."""
        raise NotImplementedError

    def byproducts(self) -> Sequence[Result]:
        """Results that are worth archiving, though they are no part of the answer."""
        return ()

    def checkpoint(self, last: bool) -> None:
        """Write down whatever else must outlive the process."""
