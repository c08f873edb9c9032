"""`minimize`: the worst game of a space, under each evaluator."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Unpack

from cxsearch.errors import InputError
from cxsearch.games import exact
from cxsearch.games.evaluators import Evaluator, EvaluatorLike, name_of, parse_evaluators
from cxsearch.games.exact import Number
from cxsearch.games.game_class import GameClass
from cxsearch.games.links import HideLike, parse_hide
from cxsearch.games.shapes import Shape, Shapes, parse_shapes, shape_text
from cxsearch.games.space import Space, parse_class, parse_epsilon
from cxsearch.problem.question import ALWAYS, Condition, Objective, Predicate, Question
from cxsearch.problem.results import Minimum
from cxsearch.search.driver import drive
from cxsearch.search.minima import Minima
from cxsearch.search.settings import Options, Settings

Epsilons = Number | Iterable[Number] | None


def parse_target(target: Number | None) -> Fraction | None:
    if target is not None and (value := exact.rational(target, "target")) < 0:
        raise InputError(f"target {target} is negative, and Q never is")
    return None if target is None else value


@dataclass(frozen=True)
class Request:
    """What `minimize` and `frontier` are both asked, apart from the shapes."""

    objective: Objective
    game_class: GameClass
    epsilons: tuple[Fraction | None, ...]
    evaluators: tuple[Evaluator, ...]
    hide: str
    target: Fraction | None
    settings: Settings

    @classmethod
    def parse(
        cls,
        objective: Objective,
        game_class: str,
        epsilon: Epsilons,
        evaluator: EvaluatorLike | Iterable[EvaluatorLike] | None,
        hide: HideLike,
        target: Number | None,
        options: Options,
    ) -> "Request":
        bounds = [epsilon] if isinstance(epsilon, str) or not isinstance(epsilon, Iterable) else list(epsilon)
        epsilons = tuple(dict.fromkeys(map(parse_epsilon, bounds or ["1/10"])))
        scope = parse_class(game_class), epsilons, parse_evaluators(evaluator), parse_hide(hide)
        return cls(objective, *scope, parse_target(target), Settings.parse(options))

    def series(self, shapes: Sequence[Shape]) -> list[list[Question]]:
        """For each evaluator and ε, a question for each shape."""
        spaces = [[Space(self.game_class, shape, e, self.hide) for shape in shapes] for e in self.epsilons]
        series = [
            [Question(self.objective, space, f, self.settings.without) for space in own]
            for f in self.evaluators
            for own in spaces
        ]
        for questions in series:
            self.settings.check(*questions)
        return series

    def command(self, name: str, shapes: Sequence[Shape], **more: object) -> str:
        quality, assume = self.objective.quality, self.objective.assume
        options: dict[str, object] = {
            "measure": quality.measure,
            "concept": quality.concept,
            "class": self.game_class,
            "shape": list(map(shape_text, shapes)),
            "epsilon": ["any" if epsilon is None else epsilon for epsilon in self.epsilons],
            "evaluator": list(map(name_of, self.evaluators)),
            "hide": self.hide,
            "where": None if assume == ALWAYS else assume.text,
            "target": self.target,
            **{key.replace("_", "-"): value for key, value in more.items()},
        }
        return self.settings.command(name, options)


def minimize(
    *,
    measure: str = "q-minus",
    concept: str = "abr",
    game_class: str = "potential",
    shape: Shapes = (2, 2, 2),
    epsilon: Epsilons = "1/10",
    evaluator: EvaluatorLike | Iterable[EvaluatorLike] | None = None,
    hide: HideLike = "1:2",
    where: str | Predicate | None = None,
    target: Number | None = None,
    **options: Unpack[Options],
) -> tuple[Minimum, ...]:
    """Find the game with the least Q, and prove how low Q can go, for each evaluator, ε and shape."""
    objective = Objective.of(measure, concept, Condition.parse(where))
    request = Request.parse(objective, game_class, epsilon, evaluator, hide, target, options)
    if not (shapes := parse_shapes(shape)):
        raise InputError("shape: give one or more, as in 2x2x2")
    questions = [question for series in request.series(shapes) for question in series]
    command, portable = request.command("minimize", shapes), all(question.encodable for question in questions)
    return drive(request.settings, lambda given: Minima(given, command, questions, request.target), portable)
