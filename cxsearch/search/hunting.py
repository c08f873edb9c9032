"""One statement under one evaluator: shape by shape, smallest first, until a witness or the last proof."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from cxsearch.engines.scoring import MEMBERS, witness_of
from cxsearch.games.evaluators import Evaluator, Weighted, name_of
from cxsearch.games.game import Game
from cxsearch.games.shapes import Shape, shape_text
from cxsearch.games.space import Space
from cxsearch.language import tree as t
from cxsearch.language.evaluate import constant
from cxsearch.lemmas.loss_bound import ANYTHING
from cxsearch.problem.goals import goals, steered
from cxsearch.problem.question import Claim, Objective, Question, uses_evaluator
from cxsearch.problem.results import Sampling, Verdict
from cxsearch.problem.statement import Statement
from cxsearch.runtime.scheduler import Lane, Scheduler, Steps, Task
from cxsearch.search.campaign import Campaign
from cxsearch.witnesses.polish import Found, judged
from cxsearch.witnesses.shrinking import shrink

# The next shape opens when each open one has had this much, times the number that are open.
_TURN = 1.5


class Stage:
    """The campaigns of one shape."""

    def __init__(self, question: Question, scheduler: Scheduler) -> None:
        self.question, self.main = question, Campaign(question, scheduler)

    @property
    def excluded(self) -> bool:
        """Whether the solver has shown that the shape holds no witness."""
        return self.main.proof.floor == ANYTHING

    @cached_property
    def example(self) -> Campaign:
        """The search for one game on which the claim is true. Without one, a proof says nothing."""
        claim = self.question.subject
        assert isinstance(claim, Claim)
        denial = replace(claim, test=replace(claim.test, negated=True))
        campaign = Campaign(replace(self.question, subject=denial), self.main.scheduler)
        campaign.unsampled = False
        return campaign

    @property
    def nonvacuous(self) -> bool:
        return self.main.sampling.nonvacuous > 0 or (self._universal and self.example.best is not None)

    @property
    def _universal(self) -> bool:
        return isinstance(self.question.subject, Claim) and not self.question.subject.exists

    @cached_property
    def helper(self) -> Campaign | None:
        """Where the witness needs a small Q, the engines that minimise Q offer their games."""
        question, quality = self.question, steered(self.question.subject)
        if quality is None or (question.space.profiles <= 8 and self.main.proving):
            return None
        space = replace(question.space, epsilon=_working_epsilon(question))
        evaluator = Weighted("max") if question.needs_proxy else question.evaluator
        objective = Question(Objective(quality.measure, quality.concept), space, evaluator)
        helper = Campaign(objective, self.main.scheduler, prove=False)
        helper.listeners.append(self._consider)
        return helper

    def _consider(self, found: Found) -> None:
        assert self.helper is not None
        if whole := self.helper.embedded(found, self.question.space.shape):
            self.main.offer(
                judged(self.question, witness_of(self.question, whole.witness.game), found.engine)
            )

    @property
    def campaigns(self) -> list[Campaign]:
        """Those with work to do."""
        if not self.main.done:
            return [self.main, *([self.helper] if self.helper and self.main.searching else [])]
        if self._universal and not (self.nonvacuous or self.example.done):
            return [self.example]
        return []


def _working_epsilon(question: Question) -> Fraction:
    """The greatest ε that the question allows; if it allows any, one at which bounds in ε bite."""
    for goal in goals(question.subject):
        match goal:
            case t.Compare(_, t.Eps(), term) if (value := constant(term)) is not None and value >= 0:
                return value if question.space.epsilon is None else min(value, question.space.epsilon)
    return Fraction(1, 100) if question.space.epsilon is None else question.space.epsilon


class Hunt:
    def __init__(
        self,
        statement: Statement,
        evaluator: Evaluator,
        shapes: Sequence[Shape],
        scheduler: Scheduler,
        keep_shape: bool,
    ) -> None:
        """`shapes` come smallest first."""
        self.statement, self.evaluator, self.scheduler = statement, evaluator, scheduler
        self.shapes, self.keep_shape = shapes, keep_shape
        for extreme in (min(shapes, key=len), shapes[-1]):
            scheduler.settings.check(self.question(extreme))
        self.found_in: Shape | None = None
        self.stages: list[Stage] = []
        self.found: Found | None = None
        self._shrinking = Lane(self._shrink(), 1e6)

    def question(self, shape: Shape) -> Question:
        statement = self.statement
        space = Space.parse(statement.game_class, shape, statement.epsilon, statement.hide)
        return Question(statement.claim, space, self.evaluator)

    def try_game(self, game: Game, engine: str) -> None:
        question = self.question(game.shape)
        for member in range(MEMBERS if question.needs_proxy else 1):
            self.found = self.found or judged(question, witness_of(question, game, member), engine)

    def _take(self, found: Found) -> None:
        self.found = self.found or found

    def _shrink(self) -> Steps:
        assert self.found is not None
        self.found_in = shape = self.found.witness.game.shape
        self._say(f"a witness of shape {shape_text(shape)} ({self.found.engine})")
        smaller = yield Task(shrink, (self.question(shape), self.found, self.keep_shape), 3)
        self.found = smaller or self.found

    def _say(self, message: str) -> None:
        under = f" under {name_of(self.evaluator)}" if uses_evaluator(self.statement.claim) else ""
        self.scheduler.settings.progress(f"{self.statement.name}{under}: {message}")

    def lanes(self) -> list[Lane]:
        if self.found:
            return [self._shrinking]
        busy = [stage for stage in self.stages if stage.campaigns]
        if len(self.stages) < len(self.shapes) and all(_has_had(stage, _TURN * len(busy)) for stage in busy):
            busy.append(stage := Stage(self.question(self.shapes[len(self.stages)]), self.scheduler))
            stage.main.listeners.append(self._take)
            self.stages.append(stage)
            self._say(f"shape {shape_text(stage.question.space.shape)}")
        return [lane for stage in busy for campaign in stage.campaigns for lane in campaign.lanes]

    def verdict(self) -> Verdict:
        claim, searched = self.statement.claim, tuple(stage.question.space.shape for stage in self.stages)
        clear = [stage for stage in self.stages if stage.excluded and not (claim.exists or stage.main.best)]
        proved = tuple(stage.question.space.shape for stage in clear if stage.nonvacuous)
        sampling = sum((stage.main.sampling for stage in self.stages), Sampling())
        complete = len(clear) == len(self.shapes)
        empty = tuple(
            s.question.space.shape for s in clear if not s.nonvacuous and s.example.proof.floor == ANYTHING
        )
        shapes: tuple[Shape, ...]
        if self.found:
            verdict, shapes = "witnessed" if claim.exists else "refuted", (self.found.witness.game.shape,)
        elif complete and proved:
            verdict, shapes = "proved", proved
        elif not any(stage.nonvacuous for stage in self.stages) and (
            sampling.games or len(empty) == len(self.shapes)
        ):
            verdict, shapes = "vacuous", searched
        else:
            verdict, shapes = "unrefuted", searched
        return Verdict(
            statement=self.statement,
            evaluator=name_of(self.evaluator) if uses_evaluator(claim) else None,
            verdict=verdict,
            shapes=shapes,
            searched=searched,
            proved=proved,
            empty=empty,
            found_in=self.found_in,
            question=self.question(shapes[0]) if self.found else None,
            witness=self.found.witness if self.found else None,
            engine=self.found.engine if self.found else None,
            sampling=sampling,
            cross_checked=self.scheduler.settings.cross_check and bool(proved) and not self.found,
        )


def _has_had(stage: Stage, turn: float) -> bool:
    campaigns = stage.campaigns
    return sum(c.spent for c in campaigns) >= turn or all(c.exhausted for c in campaigns)


def evaluators_of(statement: Statement) -> tuple[Evaluator, ...]:
    """The evaluators to run. A claim that never mentions the reduced game is run once."""
    return statement.evaluators if uses_evaluator(statement.claim) else (Weighted("max"),)
