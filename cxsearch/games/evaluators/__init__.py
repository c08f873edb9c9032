"""Evaluators (Definition 1): how an observer turns the payoffs that she cannot tell apart into a proxy."""

from collections.abc import Callable, Iterable
from enum import Enum
from fractions import Fraction
from typing import Any

from cxsearch.errors import InputError, brief, choice
from cxsearch.games import exact
from cxsearch.games.evaluators.absent import ABSENT
from cxsearch.games.evaluators.beliefs import Assume, Belief
from cxsearch.games.evaluators.expressions import parse_expression
from cxsearch.games.evaluators.single import Custom, Single
from cxsearch.games.evaluators.weighted import Named, Owa
from cxsearch.games.invariance import Invariance


class Family(Enum):
    """All evaluators of a kind."""

    ACCEPTABLE = "every"
    BOUNDED = "every-bounded"
    PROXY = "every-proxy"

    @property
    def invariance(self) -> Invariance:
        """A member sees only multisets, but it may treat shifted payoffs in quite another way."""
        return Invariance.LABELS | Invariance.COPIES


Evaluator = Single | Family
EvaluatorLike = str | Evaluator | Callable[[tuple[Fraction, ...]], Any]

MAX = Named("max")
DEFAULT_EVALUATORS = ("max", "min", "mean", "sum")

Numbers = tuple[Fraction, ...]
# For each kind that takes numbers: how to write it, and what it makes of its name and numbers, if they fit.
_WITH_NUMBERS: dict[str, tuple[str, Callable[[str, Numbers], Single | None]]] = {
    "hurwicz": (
        "hurwicz:A with A from 0 to 1",
        lambda name, x: Named(name) if len(x) == 1 and 0 <= x[0] <= 1 else None,
    ),
    "owa": ("weights for the sorted payoffs, least first, as in owa:1/4,1/2,1/4", Owa),
    "assume": (
        "assume:K with an action K, counted from 0",
        lambda name, x: Assume(name, int(x[0])) if len(x) == 1 and x[0] == abs(int(x[0])) else None,
    ),
    "belief": (
        "chances that sum to exactly 1, as in belief:1/3,2/3",
        lambda name, x: Belief(name, x) if min(x) >= 0 and sum(x) == 1 else None,
    ),
}
_NAMES = (*DEFAULT_EVALUATORS, "median", ABSENT.name, *_WITH_NUMBERS, *(family.value for family in Family))


def parse_evaluator(evaluator: EvaluatorLike) -> Evaluator:
    if isinstance(evaluator, Evaluator):
        return evaluator
    if callable(evaluator):
        return Custom.of(evaluator)
    head, colon, tail = str(evaluator).partition(":")
    if not colon and {"(", "["} & set(head):
        return parse_expression(head)
    if (kind := head.strip().lower()) not in _WITH_NUMBERS:
        name = choice("evaluator", evaluator, _NAMES)
        return Family(name) if name.startswith("every") else ABSENT if name == ABSENT.name else Named(name)
    usage, build = _WITH_NUMBERS[kind]
    numbers = exact.rationals(tail, f"the {kind} number")
    if not (built := numbers and build(f"{kind}:{','.join(map(str, numbers))}", numbers)):
        raise InputError(f"evaluator {brief(evaluator)}: write {usage}")
    return built


def parse_evaluators(
    given: EvaluatorLike | Iterable[EvaluatorLike] | None, default: Iterable[str] = DEFAULT_EVALUATORS
) -> tuple[Evaluator, ...]:
    """One evaluator, several, or none."""
    if given is None:
        given = ()
    elif isinstance(given, str) or not isinstance(given, Iterable):
        given = [given]
    return tuple(dict.fromkeys(map(parse_evaluator, list(given) or default)))


def name_of(evaluator: Evaluator) -> str:
    return evaluator.value if isinstance(evaluator, Family) else evaluator.name
