"""Minimising again, only until a recorded bound is proved or broken."""

from cxsearch.archive.proof_finding import Shown
from cxsearch.problem.bound import ANYTHING
from cxsearch.problem.found import Found, judged
from cxsearch.problem.question import Question, Witness
from cxsearch.runtime.tasks import Lane, Steps, Task
from cxsearch.search.job import Resources
from cxsearch.search.minima import Minima
from cxsearch.witnesses.polish import polish


class Repeating(Minima):
    def __init__(
        self, resources: Resources, question: Question, shown: Shown, witness: Witness | None
    ) -> None:
        """`witness` is the game that was said to approach the infimum."""
        super().__init__(resources, "", (), None)
        self._shown = shown
        self._campaign = self.open(question, shown.bound if shown.infimum is None else ANYTHING)
        self.campaigns.append(self._campaign)
        self._polishing = Lane(self._polish(judged(question, witness, "archive")))

    def _polish(self, found: Found | None) -> Steps:
        self._campaign.offer(found)
        for enveloped in (True, False):
            best, infimum = self._campaign.best, self._shown.infimum
            if best and infimum is not None and best.limit > infimum:
                self._campaign.offer(
                    (yield Task(polish, (self._campaign.question, found, None, enveloped), 1))
                )

    def lanes(self) -> list[Lane]:
        (result,) = self.results()
        if self._shown.is_broken_by(result.value) or self._shown.follows_from(result):
            return []
        return self.searching() if self._polishing.idle else [self._polishing]
