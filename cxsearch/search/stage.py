"""One claim on one shape: look for a witness or exclude one, and then show that the claim says something."""

from collections.abc import Callable
from dataclasses import replace

from cxsearch.engines.portfolio import PROVING
from cxsearch.problem.bound import ANYTHING
from cxsearch.problem.conclusions import Evidence
from cxsearch.problem.found import Found
from cxsearch.problem.goals import steering
from cxsearch.problem.proof import Exclusion
from cxsearch.problem.question import Question
from cxsearch.problem.subjects import Claim
from cxsearch.search.campaign import Campaign
from cxsearch.search.job import Resources

# Up to this many profiles Z3 needs no help.
_UNAIDED_PROFILES = 8


class Stage:
    def __init__(
        self, question: Question, resources: Resources, listener: Callable[[Campaign, Found], None]
    ) -> None:
        self.question, self._resources = question, resources
        self.main = Campaign(question, resources, sample=True, listener=listener)
        self.helper: Campaign | None = None
        """Where a witness needs a small Q, the engines that minimise Q offer their games."""
        self.example: Campaign | None = None
        """The search for one game on which the claim is true. Without one, a proof says nothing."""
        objective = steering(question)
        if objective and not (question.space.profiles <= _UNAIDED_PROFILES and PROVING in self.main.engines):
            self.helper = Campaign(objective, resources, leave_out=[PROVING], listener=self.main.borrow)

    def due(self) -> list[Campaign]:
        """The campaigns with work to do. The search for an example is opened when it is first needed."""
        claim = self.question.subject
        assert isinstance(claim, Claim)
        if not self.main.done:
            return [self.main, *([self.helper] if self.helper and self.main.searching else [])]
        if claim.exists or self.main.sampling.nonvacuous or not _whole(self.main):
            return []
        if self.example is None:
            denial = replace(claim, test=replace(claim.test, negated=True))
            self.example = Campaign(replace(self.question, subject=denial), self._resources)
        return [] if self.example.done else [self.example]

    @property
    def campaigns(self) -> list[Campaign]:
        return [campaign for campaign in (self.main, self.helper, self.example) if campaign]

    def evidence(self) -> Evidence:
        seen = self.main.sampling.nonvacuous > 0 or (
            self.example is not None and self.example.best is not None
        )
        return Evidence(self.question.space.shape, _whole(self.main), seen, _whole(self.example))


def _whole(campaign: Campaign | None) -> Exclusion | None:
    """The proof that the campaign's question has no witness at all."""
    return campaign.exclusion if campaign and campaign.exclusion.bound == ANYTHING else None
