"""A campaign: the engines at work on one question, and the best witness and bound that they share."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from random import Random

from cxsearch.engines import proving
from cxsearch.engines.proving import Proof
from cxsearch.games.evaluators import Weighted
from cxsearch.games.shapes import Shape, fits
from cxsearch.lemmas.loss_bound import ANYTHING, Bound
from cxsearch.problem.question import ALWAYS, Objective, Question
from cxsearch.problem.results import Sampling
from cxsearch.runtime.scheduler import Lane, Scheduler
from cxsearch.search import portfolio
from cxsearch.witnesses.embedding import embeddings, padded
from cxsearch.witnesses.polish import Found, judged


class Campaign:
    def __init__(
        self, question: Question, scheduler: Scheduler, target: Fraction | None = None, *, prove: bool = True
    ) -> None:
        self.question, self.target = question, target
        self.scheduler, self.settings = scheduler, scheduler.settings
        self.settings.check(question)
        self.minimising = isinstance(question.subject, Objective)
        self.best: Found | None = None
        self.library: dict[Shape, Found] = {}
        """The best witness of each shape that fits in the question's."""
        self.listeners: list[Callable[[Found], None]] = []
        self.sampling = Sampling()
        self.unsampled = not self.minimising and self.settings.uses("hypothesis")
        self.only_target = False
        """Whether it is enough to know if the target can be reached."""
        self._rng = Random(self.settings.seed)
        self.proof = self.bounding = Proof(question)
        if question.certified and self.minimising:
            # Sorted dominance leaves games out, so the bound comes from one evaluator that `every` includes.
            self.bounding = Proof(replace(question, evaluator=Weighted("max")))
        auto = self.settings.engine == "auto" and question.space.profiles <= portfolio.PROVABLE
        self.proving = prove and question.encodable and (auto or self.settings.engine == "z3")

    @property
    def jobs(self) -> int:
        return self.scheduler.jobs

    def seed(self) -> int:
        return self._rng.getrandbits(31)

    @property
    def improvement(self) -> Bound:
        """Where a witness of a better pattern would lie."""
        return Bound(self.best.limit) if self.best else ANYTHING

    @property
    def goal(self) -> Bound:
        """What remains to be excluded."""
        goal = proving.beyond(self.best)
        return min(goal, Bound(self.target, True)) if self.only_target and self.target is not None else goal

    @property
    def reached(self) -> bool:
        if self.best is None:
            return False
        return not self.minimising or (self.target is not None and self.best.value <= self.target)

    @property
    def searching(self) -> bool:
        """Whether to look for witnesses now. Z3 goes first, since it settles a small shape alone."""
        floor = max(self.proof.floor, self.bounding.floor)
        z3_first = self.proving and self.question.space.profiles <= portfolio.SMALL
        return floor < min(self.goal, self.improvement) and (self.proof.tried or not z3_first)

    @property
    def done(self) -> bool:
        goal = self.goal
        proved = self.bounding.floor >= goal or (self.bounding.closed(goal) and self.proof.closed(goal))
        return self.reached or (proved and not self.unsampled)

    @property
    def spent(self) -> float:
        return sum(lane.spent for lane in vars(self).get("lanes", ()))

    @property
    def exhausted(self) -> bool:
        """Whether no engine has anything left to try, even if the question is open."""
        for lane in self.lanes:
            if lane.idle:
                lane.advance()
        return all(lane.idle for lane in self.lanes)

    def best_within(self, shape: Shape) -> Fraction:
        """The least Q approached so far by a game that fits in the shape; more than 1 if there is none."""
        return min(
            (found.limit for small, found in self.library.items() if fits(small, shape)), default=Fraction(2)
        )

    def embedded(self, found: Found, shape: Shape) -> Found | None:
        """The same witness in a shape that holds it, judged afresh."""
        question = self.question.at(shape)
        for witness in embeddings(found.witness, shape):
            if (copy := judged(question, witness, found.engine)) and copy.value <= found.value:
                # Other witnesses of the pattern embed as this one does, unless a condition or a repeat of a
                # hidden action could tell them apart.
                small = padded(found.witness.game.shape, len(shape))
                plain = question.subject.assume == ALWAYS or found.witness.game.shape == shape
                same = plain and all(shape[j] == small[j] for _, j in question.space.links)
                return replace(copy, limit=min(copy.value, found.limit)) if same else copy
        return None

    def offer(self, found: Found | None) -> None:
        """Take in a witness of this question, or of the same on a smaller shape."""
        if found is None or not fits(shape := found.witness.game.shape, self.question.space.shape):
            return
        # An equally good game replaces the old one, which may have been a dead end.
        old = self.library.get(shape)
        if found.limit < self.best_within(shape) or (old and found.limit == old.limit):
            rest = {s: f for s, f in self.library.items() if not (fits(shape, s) and found.limit <= f.limit)}
            self.library = rest | {shape: found}
        best = self.best
        improves = not best or found.limit < best.limit or found.value < best.value
        if improves and (whole := self.embedded(found, self.question.space.shape)):
            kept = whole if not best or whole.value < best.value else best
            self.best = replace(kept, limit=min(whole.limit, (best or whole).limit))
        for listener in self.listeners:
            listener(found)

    @cached_property
    def lanes(self) -> list[Lane]:
        return portfolio.lanes(self)
