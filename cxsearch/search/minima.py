"""Campaigns that minimise one objective over several spaces, and learn from each other. Each is a *cell*."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from itertools import groupby, islice
from math import inf, prod

from cxsearch.language import tree as t
from cxsearch.problem.bound import ANYTHING, Bound
from cxsearch.problem.conclusions import minimum
from cxsearch.problem.found import Found
from cxsearch.problem.question import Question
from cxsearch.problem.results import Extremum
from cxsearch.runtime.tasks import Lane, Steps, Task
from cxsearch.search.campaign import Campaign
from cxsearch.search.job import Job, Resources
from cxsearch.search.journal import Journal
from cxsearch.witnesses.thinning import THINNING_WORK, size_of, thinned

_THINNING_SHARE = 0.2


class Minima(Job[Extremum]):
    """All cells at once."""

    def __init__(
        self,
        resources: Resources,
        command: str,
        questions: Iterable[Question],
        target: Fraction | None,
        is_map: bool = False,
    ) -> None:
        self.resources, self.command, self.target = resources, command, target
        self.journal = Journal(resources.settings, of_map=is_map)
        self._cells: dict[object, dict[Question, Campaign]] = defaultdict(dict)
        self._sources: dict[Campaign, Fraction | None] = {}
        """The cells that have had a witness, each with the last value that was announced."""
        self._passing = False
        self._thinned: dict[Campaign, tuple[Found, Found]] = {}
        """A cell's best witness, and the same with fewer resources."""
        self._thinning = [Lane(self._thin(), _THINNING_SHARE)]
        self.campaigns = [self.open(question) for question in questions]

    def open(self, question: Question, enough: Bound = ANYTHING) -> Campaign:
        """The question's cell, which starts from what the others and earlier runs have found."""
        if question in (siblings := self._cells[_kin(question)]):
            return siblings[question]
        siblings[question] = new = Campaign(
            question, self.resources, target=self.target, enough=enough, listener=self._pass_on
        )
        self._passing = True
        try:
            new.offer(*(found for x in self._sources if _serves(x, new) for found in x.library.values()))
        finally:
            self._passing = False
        self.journal.restore(new)
        return new

    def _pass_on(self, source: Campaign, found: Found) -> None:
        """So that a larger shape or a larger ε never reports a worse game than one that it holds."""
        if self._passing:
            return
        told, self._sources[source] = self._sources.get(source), source.best.value if source.best else None
        self._passing = True
        try:
            for other in self._cells[_kin(source.question)].values():
                if other is not source and _serves(source, other):
                    other.offer(found)
        finally:
            self._passing = False
        self.heard(source, found)
        if source.best and source.best.value != told:
            question = source.question
            name = "Q" if isinstance(question.objective, t.Quality) else "value"
            value = "at most" if question.bounds_objective else "=", question.sense.signed(source.best.value)
            self.resources.settings.progress(
                f"{source.name}: {name} {value[0]} {value[1]} ({source.best.engine})"
            )

    def heard(self, source: Campaign, found: Found) -> None:
        """Called with each witness that a cell finds for itself."""

    def lanes(self) -> list[Lane]:
        return self.searching() + self._thinning * bool(self._thinning[0].task or self._untidy())

    def searching(self) -> list[Lane]:
        return [lane for campaign in self.campaigns if not campaign.done for lane in campaign.lanes]

    def _untidy(self) -> list[Campaign]:
        """The cells whose best witness has resources and is new. Those that are settled come first."""
        cells = (x for x in self._sources if x.best and size_of(x.best.witness) > 1)
        return sorted(
            (x for x in cells if self._thinned.get(x, [None])[0] is not x.best), key=lambda x: not x.done
        )

    def _thin(self) -> Steps:
        while True:
            while not (cells := self._untidy()):
                yield None
            best = cells[0].best
            assert best is not None
            self._thinned[cells[0]] = (
                best,
                (yield Task(thinned, (cells[0].question, best), THINNING_WORK)) or best,
            )

    def result(self, campaign: Campaign) -> Extremum:
        old, new = self._thinned.get(campaign, (None, None))
        result = minimum(
            campaign.question, new if old is campaign.best else campaign.best, campaign.exclusion
        )
        return replace(result, command=self.command, notes=(*campaign.notes(), *campaign.question.remarks))

    def results(self) -> list[Extremum]:
        return list(map(self.result, self.campaigns))

    def checkpoint(self, last: bool) -> None:
        self.journal.record(last)


class MinimaInTurn(Minima):
    """Too many cells to run at once: smallest shape first, each for its share of the budget."""

    def searching(self) -> list[Lane]:
        whole, spent, cells = self.resources.capacity, self.journal.spent, self.campaigns
        unsettled = {campaign: None for campaign in cells if not campaign.done}
        # Settled cells leave the rest of their share to the others.
        used = sum(
            min(spent(campaign), whole / len(cells)) for campaign in cells if campaign not in unsettled
        )
        share = (whole - used) / max(len(unsettled), 1)
        by_size = sorted(unsettled, key=lambda campaign: prod(campaign.question.space.shape))
        waiting = (campaign for campaign in by_size if spent(campaign) < share and not campaign.exhausted)
        return [lane for campaign in islice(waiting, self.resources.jobs) for lane in campaign.lanes]


class Ranking(MinimaInTurn):
    """Among the cells that differ only in their links, the worst comes first."""

    def results(self) -> list[Extremum]:
        return ranked(super().results())


def ranked(results: list[Extremum]) -> list[Extremum]:
    def harm(result: Extremum) -> tuple[Fraction | float, bool]:
        furthest = result.question.sense.signed(result.furthest)
        return -inf if result.unbounded else inf if furthest is None else furthest, not result.attained

    groups = groupby(results, lambda r: (r.question.evaluator, r.epsilon, r.shape))
    return [result for _, group in groups for result in sorted(group, key=harm)]


def _kin(question: Question) -> object:
    """Equal for the cells whose games may serve each other."""
    return question.evaluator, question.space.hide


def _serves(source: Campaign, other: Campaign) -> bool:
    a, b = source.question, other.question
    within = b.space.epsilon is None or (a.space.epsilon is not None and a.space.epsilon <= b.space.epsilon)
    return _kin(a) == _kin(b) and within
