"""What `minimize`, `maximize`, `frontier`, `formula` and `construct` are all asked."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product

from cxsearch.dynamics.rules import PAPER
from cxsearch.errors import InputError
from cxsearch.games import exact
from cxsearch.games.evaluators import MAX, Evaluator, EvaluatorLike, name_of, parse_evaluators
from cxsearch.games.exact import Number
from cxsearch.games.game_class import GameClass
from cxsearch.games.links import HideLike, parse_coupling, parse_hide
from cxsearch.games.shapes import Shape, Shapes, parse_shapes, shape_text
from cxsearch.games.space import Space, parse_epsilon
from cxsearch.language import tree as t
from cxsearch.problem.question import Question
from cxsearch.problem.sense import Sense
from cxsearch.problem.subjects import (
    ALWAYS,
    Condition,
    Let,
    Objective,
    Predicate,
    check_evaluator,
    uses_evaluator,
)
from cxsearch.search.all_shapes import price_question
from cxsearch.search.settings import Options, Settings

Epsilons = Number | Iterable[Number] | None
Evaluators = EvaluatorLike | Iterable[EvaluatorLike] | None


def parse_objective(
    given: str | Predicate | None,
    measure: str | None = None,
    concept: str | None = None,
    where: str | Predicate | None = None,
    let: Let | None = None,
    maximize: bool = False,
    rule: str | None = None,
    failure: str | None = None,
) -> Objective:
    """An expression or a function; or else Q, by default Q⁻ under ABR."""
    assume = Condition.parse(where, let)
    if given is None:
        q = Objective.of("q-minus" if measure is None else measure, "abr" if concept is None else concept)
        given, let = q.source.text, None
    elif measure is not None or concept is not None:
        raise InputError(
            "measure and concept choose Q as the objective; give them or an expression, not both"
        )
    return Objective.parse(
        given, let, assume, Sense.GREATEST if maximize else Sense.LEAST, PAPER.given(rule, failure)
    )


def named_shapes(shape: Shapes) -> tuple[Shape, ...]:
    if not (shapes := parse_shapes(shape)):
        raise InputError("shape: give one or more, as in 2x2x2")
    return shapes


@dataclass(frozen=True)
class Request:
    """All but the shapes."""

    objective: Objective
    game_class: GameClass
    epsilons: tuple[Fraction | None, ...]
    evaluators: tuple[Evaluator, ...]
    hide: str
    coupling: str | None
    target: Fraction | None
    """Of the value that is minimised."""
    settings: Settings

    @classmethod
    def parse(
        cls,
        objective: Objective,
        options: Options,
        game_class: GameClass,
        epsilon: Epsilons,
        evaluator: Evaluators,
        hide: HideLike,
        coupling: HideLike | None = None,
        target: Number | None = None,
    ) -> "Request":
        bounds = [epsilon] if isinstance(epsilon, str) or not isinstance(epsilon, Iterable) else list(epsilon)
        # Where no link fails, a bound on ε would be an assumption that nobody asked for.
        fails = any(isinstance(node, t.Quotient | t.Reduced) for node in t.walk(objective.term))
        epsilons = tuple(dict.fromkeys(map(parse_epsilon, bounds))) or (
            game_class.default_epsilon if fails else None,
        )
        check_evaluator(objective, objective.source.dynamics, evaluator)
        evaluators = parse_evaluators(evaluator, game_class.default_evaluators)
        goal = None if target is None else exact.rational(target, "target")
        if objective.quality and goal is not None and goal < 0:
            raise InputError(f"target {target} is negative, and Q never is")
        return cls(
            objective,
            game_class,
            epsilons,
            evaluators if uses_evaluator(objective) else (MAX,),
            parse_hide(hide),
            parse_coupling(coupling),
            objective.sense.signed(goal),
            Settings.parse(options),
        )

    def question(self, shape: Shape, evaluator: Evaluator, epsilon: Fraction | None) -> Question:
        space = Space(self.game_class, shape, epsilon, self.hide, self.coupling)
        return Question(
            self.objective, space, evaluator, self.settings.without, self.objective.source.dynamics
        )

    def questions(self, shapes: Sequence[Shape]) -> list[Question]:
        """For each evaluator, ε and shape. Each shape must fit."""
        series = [
            [self.question(shape, f, e) for shape in shapes] for f in self.evaluators for e in self.epsilons
        ]
        for questions in series:
            self.settings.check(*questions)
        for question in series[0]:
            question.check()
        return [question for questions in series for question in questions]

    def prices(self, players: Sequence[int], link_sets: Sequence[str] = ()) -> list[Question]:
        """For each evaluator, number of players and set of links, the question about all shapes."""
        cells = product(self.evaluators, self.epsilons, players, link_sets or [self.hide])
        return [price_question(replace(self, hide=x).question((2,) * n, f, e)) for f, e, n, x in cells]

    def command(self, name: str, shapes: Sequence[Shape], **more: object) -> str:
        objective, as_argument = self.objective, name in ("minimize", "maximize")
        q, text = objective.quality, None if objective.quality else objective.source.text
        let = dict(pair for expression in objective.expressions for pair in expression.let)
        options: dict[str, object] = {
            "measure": q and q.measure,
            "concept": q and q.concept,
            "objective": None if as_argument else text,
            "maximize": objective.sense is Sense.GREATEST and not as_argument,
            "let": [f"{head}={meaning}" for head, meaning in let.items()],
            **self.game_class.options,
            "shape": list(map(shape_text, shapes)),
            "epsilon": ["any" if epsilon is None else epsilon for epsilon in self.epsilons],
            "evaluator": list(map(name_of, self.evaluators)) if uses_evaluator(objective) else None,
            "hide": self.hide,
            "coupling": self.coupling,
            **objective.source.dynamics.options,
            "where": None if objective.assume == ALWAYS else objective.assume.text,
            "target": objective.sense.signed(self.target),
            **{key.replace("_", "-"): value for key, value in more.items()},
        }
        return self.settings.command(name, options, text if as_argument else None)
