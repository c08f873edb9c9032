"""A campaign: the engines at work on one question, and the best witness and bound that they share."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from fractions import Fraction
from math import inf
from random import Random

from cxsearch.engines.engine import AUTO, SMALL, Engine, Offer
from cxsearch.engines.portfolio import DRAWING, PROVING, chosen
from cxsearch.engines.scoring import witness_of
from cxsearch.games.evaluators import MAX
from cxsearch.games.shapes import MAX_SEARCH_PROFILES, MAX_SOLVER_PROFILES, Shape, fits, shape_text
from cxsearch.lemmas.registry import floor
from cxsearch.problem.bound import ANYTHING, Bound
from cxsearch.problem.found import Found, beyond, judged
from cxsearch.problem.proof import Attempt, Exclusion, Ledger
from cxsearch.problem.question import Question
from cxsearch.problem.results import Sampling
from cxsearch.runtime.tasks import Lane, Steps, Task
from cxsearch.search.borrowing import archived, stand_ins
from cxsearch.search.job import Resources
from cxsearch.witnesses.embedding import embedded

# A long proof says how far it has come whenever its campaign has had this much more work.
_REPORT_WORK = 15.0
# Stand-ins wait for a first sample, which settles most claims that are plainly false.
_BORROWING_WORK, _STAND_IN_DELAY = 1, 0.02
_UNPROVABLE = "nothing is proved about a Python function, so games that go further than this one may exist"


def bounding(question: Question) -> Question:
    """The question whose lower bound is reported.

    Sorted dominance leaves games out, so a bound from it would not be about all games. But a game that is bad
    for every evaluator is bad for max, so the bound for max is one for the family.
    """
    return replace(question, evaluator=MAX) if question.certified and question.objective else question


class Campaign:
    """The engines' `View`. It changes only through `offer`."""

    def __init__(
        self,
        question: Question,
        resources: Resources,
        *,
        target: Fraction | None = None,
        enough: Bound = ANYTHING,
        leave_out: Iterable[Engine] = (),
        sample: bool = False,
        listener: Callable[["Campaign", Found], None] = lambda campaign, found: None,
    ) -> None:
        """It ends at a witness within `target`, or when `enough` is excluded. `listener` hears of finds."""
        settings = resources.settings
        self.question, self.target, self._enough, self._listener = question, target, enough, listener
        self.choice, self.jobs, self.scrutiny = settings.engine, resources.jobs, settings.scrutiny
        self.best: Found | None = None
        self.library: dict[Shape, Found] = {}
        self.ledgers = tuple(Ledger(floor(asked)) for asked in dict.fromkeys([question, bounding(question)]))
        self.sampling = Sampling()
        self.wants_bound = question.objective is not None and enough == ANYTHING
        self._rng, self._progress = Random(settings.seed), settings.progress
        self._next_report = _REPORT_WORK
        able = (x for x in chosen(self.choice) if question.space.profiles <= x.most_profiles)
        self.engines = [x for x in able if x not in leave_out and x.applies(self)]
        self.wants_sample = sample and DRAWING in self.engines
        self.lanes = [lane for engine in self.engines for lane in engine.lanes(self)]
        if not question.encodable and self.choice == AUTO and question.space.profiles <= MAX_SOLVER_PROFILES:
            self.lanes.insert(0, Lane(self._borrowing(resources)))

    def _borrowing(self, resources: Resources) -> Steps:
        """The lanes of the stand-ins join this campaign's own."""
        settings = resources.settings
        # A hunt has tried the archive already.
        if self.question.objective:
            self.offer((yield Task(archived, (self.question, settings.archive), _BORROWING_WORK)))
        quiet = replace(settings, progress=lambda message: None, cross_check=False, queries=None)
        for k, question in enumerate((yield Task(stand_ins, (self.question,), _BORROWING_WORK)) or (), 1):
            for lane in Campaign(question, replace(resources, settings=quiet), listener=self.borrow).lanes:
                lane.weight, lane.delay = 2 / k**2, max(lane.delay, 0) + _STAND_IN_DELAY
                self.lanes.append(lane)

    def borrow(self, source: "Campaign", found: Found) -> None:
        """Try the witness of another question about games of this shape."""
        if whole := embedded(found, source.question):
            own = judged(self.question, witness_of(self.question, whole.witness.game), found.engine)
            self.offer(own and replace(own, instance=found.instance))

    def seed(self) -> int:
        return self._rng.getrandbits(31)

    @property
    def exclusion(self) -> Exclusion:
        """What is proved about all games of the space."""
        return self.ledgers[-1].exclusion

    @property
    def improvement(self) -> Bound:
        return Bound(self.best.limit) if self.best else ANYTHING

    @property
    def goal(self) -> Bound:
        return min(beyond(self.best), self._enough)

    @property
    def reached(self) -> bool:
        """Whether it has a witness that is good enough. For a claim, any is."""
        if self.best is None:
            return False
        return self.question.objective is None or (self.target is not None and self.best.value <= self.target)

    @property
    def searching(self) -> bool:
        """On a small shape the other engines wait for Z3's first task, which usually settles it."""
        z3_first = PROVING in self.engines and self.question.space.profiles <= SMALL
        room = max(ledger.floor for ledger in self.ledgers) < min(self.goal, self.improvement)
        return room and (self.ledgers[0].tried or not z3_first)

    @property
    def done(self) -> bool:
        """Whether to stop. That decides no answer: `problem.conclusions` reads those off the evidence.

        It stops at an error, at a witness that is good enough, or when the goal is excluded. Under a family
        it also stops when Z3 has finished both ledgers, though a gap may be left between them.
        """
        if self.reached or self.error:
            return True
        goal = self.goal
        finished = self.ledgers[-1].floor >= goal or all(ledger.closed(goal) for ledger in self.ledgers)
        return finished and not self.wants_sample

    @property
    def exhausted(self) -> bool:
        """Whether no engine has anything left to try, even if the question is open."""
        return all(lane.idle for lane in self.lanes)

    @property
    def error(self) -> Exception | None:
        return next((lane.error for lane in self.lanes if lane.error), None)

    @property
    def spent(self) -> float:
        return sum(lane.spent for lane in self.lanes)

    def notes(self) -> list[str]:
        """Why it fell short of an answer, where more time would not help or is not all that is lacking."""
        if self.error:
            return [f"the search failed: {self.error}"]
        if self.reached or self.ledgers[-1].floor >= self.goal:
            return []
        if self.best and not self.question.encodable:
            return [_UNPROVABLE]
        if self.done and self.best is None:
            return [
                "no game with sorted dominance has the objective defined, so nothing is certified for a "
                "whole family, which leaves the sizes of the proxies open; name single evaluators"
            ]
        if self.done:
            return [
                "the search ended because Z3 finds no better game with sorted dominance, the only kind that "
                "can be certified for a whole family; the bound is that of max, under which other games do "
                "worse"
            ]
        if self.exhausted and self.best and self.question.space.profiles > MAX_SEARCH_PROFILES:
            return ["at this size only ladders are searched, and this is the best of them"]
        spots = [x.blind_spot(self.question) for x in self.engines if self.choice != AUTO]
        notes = [spot for spot in spots if spot and (self.exhausted or not self.best)]
        return notes or [f"the engine {self.choice} has nothing more to try"] * self.exhausted

    def _best_within(self, shape: Shape) -> Fraction | float:
        return min((found.limit for small, found in self.library.items() if fits(small, shape)), default=inf)

    def offer(self, *results: Offer | Ledger) -> None:
        """Take in the results of a task, or of an earlier run."""
        for result in results:
            match result:
                case Found():
                    self._take(result)
                case Sampling():
                    self.sampling, self.wants_sample = self.sampling + result, False
                case Attempt():
                    self.ledgers = tuple(
                        x.after(result) if x.question == result.question else x for x in self.ledgers
                    )
                    if result.found and result.question == self.question:
                        self._take(result.found)
                    self._report()
                case Ledger():
                    self.ledgers = (*self.ledgers[:-1], result)
                case Exclusion() if (
                    result.question == self.ledgers[-1].question and result.bound > self.exclusion.bound
                ):
                    self.ledgers = (*self.ledgers[:-1], replace(self.ledgers[-1], known=result))
        # Anything new may give an idle lane something to do.
        for lane in self.lanes:
            lane.idle = False

    @property
    def name(self) -> str:
        """What tells it from the other campaigns of a search."""
        space = self.question.space
        links = f"links {space.hide}" * (space.hide != "1:2")
        epsilon = f"ε = {space.epsilon}" * (space.epsilon is not None)
        return ", ".join(
            filter(None, [self.question.evaluator_name, shape_text(space.shape), links, epsilon])
        )

    def _report(self) -> None:
        ledger = self.ledgers[-1]
        if len(ledger.cases) > 1 and not self.done and self.spent > self._next_report:
            self._next_report = self.spent + _REPORT_WORK
            closed = len(ledger.cases) - len(ledger.open_cases(min(self.goal, ledger.reached)))
            self._progress(f"{self.name}: {closed} of {len(ledger.cases)} cases of the proof are closed")

    def _take(self, found: Found) -> None:
        """A witness of this question, or of the same on a smaller shape."""
        if not fits(shape := found.witness.game.shape, self.question.space.shape):
            return
        # An equally good game replaces the old one, which may have been a dead end.
        old, best = self.library.get(shape), self.best
        if found.limit < self._best_within(shape) or (old and found.limit == old.limit):
            rest = {s: f for s, f in self.library.items() if not (fits(shape, s) and found.limit <= f.limit)}
            self.library = rest | {shape: found}
        improves = not best or found.limit < best.limit or found.value < best.value
        if improves and (whole := embedded(found, self.question)):
            # The game with the least value and the pattern with the least limit need not belong together.
            rivals = [best, whole] if best else [whole]
            nearest = min(rivals, key=lambda x: x.limit)
            self.best = replace(
                min(rivals, key=lambda x: x.value), limit=nearest.limit, lemmas=nearest.lemmas
            )
        self._listener(self, found)
