"""Cells: campaigns that minimise one Q over several spaces, and learn from each other."""

from fractions import Fraction
from functools import partial

from cxsearch.games.evaluators import name_of
from cxsearch.games.shapes import shape_text
from cxsearch.lemmas.loss_bound import ANYTHING
from cxsearch.problem.question import Question
from cxsearch.problem.results import Minimum
from cxsearch.runtime.scheduler import Scheduler
from cxsearch.search import journal
from cxsearch.search.campaign import Campaign
from cxsearch.search.saving import saved
from cxsearch.witnesses.polish import Found


class Cells:
    def __init__(self, scheduler: Scheduler, target: Fraction | None, resume: bool = False) -> None:
        self.scheduler, self.target, self.resume = scheduler, target, resume
        self._earlier: dict[Campaign, float] = {}
        self._recorded: dict[Campaign, float] = {}
        self.campaigns: list[Campaign] = []
        self._told: dict[Campaign, Fraction] = {}
        self._passing = False

    def add(self, question: Question) -> Campaign:
        new = Campaign(question, self.scheduler, self.target)
        for other in self.campaigns:
            for found in [*other.library.values()] if _serves(other, new) else ():
                new.offer(found)
        new.listeners.append(partial(self._pass_on, new))
        self.campaigns.append(new)
        self._earlier[new] = self._recorded[new] = journal.restore(new) if self.resume else 0
        return new

    def spent(self, campaign: Campaign) -> float:
        """In this run and in those that it resumes."""
        return self._earlier[campaign] + campaign.spent

    def checkpoint(self, interval: float = 2) -> None:
        for campaign in self.campaigns if self.resume else ():
            if self.spent(campaign) > self._recorded[campaign] + (0 if campaign.done else interval):
                self._recorded[campaign] = self.spent(campaign)
                journal.record(campaign, self.spent(campaign))

    def _pass_on(self, source: Campaign, found: Found) -> None:
        """So that a larger shape or a larger ε never reports a worse game than one that it holds."""
        if source.best and source.best.value != self._told.get(source):
            self._told[source], space = source.best.value, source.question.space
            where = f"{name_of(source.question.evaluator)}, {shape_text(space.shape)}, ε = {space.epsilon}"
            self.scheduler.settings.progress(f"{where}: Q = {source.best.value} ({source.best.engine})")
        if not self._passing:
            self._passing = True
            try:
                for other in self.campaigns:
                    if other is not source and _serves(source, other):
                        other.offer(found)
            finally:
                self._passing = False

    def results(self, campaigns: list[Campaign]) -> list[Minimum]:
        self.checkpoint(0)
        return [saved(minimum(c), c.question, self.scheduler.settings) for c in campaigns]


def _serves(source: Campaign, other: Campaign) -> bool:
    a, b = source.question, other.question
    within = b.space.epsilon is None or (a.space.epsilon is not None and a.space.epsilon <= b.space.epsilon)
    return a.evaluator == b.evaluator and within


def minimum(campaign: Campaign) -> Minimum:
    best, floor = campaign.best, campaign.bounding.floor
    empty = floor == ANYTHING
    lower_bound = None if empty else Fraction(floor.value)
    if best and not (lower_bound is not None and lower_bound <= best.limit and not floor.covers(best.value)):
        raise AssertionError(f"a witness with Q = {best.value} contradicts the proved bound {floor}")
    settled = best is not None and best.limit == lower_bound
    attained = None
    if best and settled:
        attained = True if best.value == lower_bound else False if floor.inclusive else None
    return Minimum(
        question=campaign.question,
        witness=best.witness if best else None,
        engine=best.engine if best else None,
        value=best.value if best else None,
        lower_bound=lower_bound,
        bound_is_strict=floor.inclusive,
        infimum=lower_bound if settled else None,
        attained=attained,
        empty=empty,
    )
