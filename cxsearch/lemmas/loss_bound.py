"""Bounds on Q, and the one that needs no solver: the sharper Theorem 13 of docs/proofs.md."""

from fractions import Fraction
from math import inf, prod
from typing import NamedTuple

from cxsearch.games.evaluators import Family, Weighted
from cxsearch.games.links import hidden_from
from cxsearch.problem.question import Objective, Question


class Bound(NamedTuple):
    """The values below `value`, and `value` too if inclusive. Bounds order by what they cover."""

    value: Fraction | float
    inclusive: bool = False

    def covers(self, q: Fraction) -> bool:
        return q <= self.value if self.inclusive else q < self.value


NOTHING, ANYTHING = Bound(Fraction(0)), Bound(inf)


def proxy_errors(question: Question, sized: bool) -> dict[int, Fraction | None]:
    """For each observer, in units of ε, the most by which her proxies can misjudge a change of payoff.

    None where there is no such bound. `sized` says that the proxies' sizes matter and not only their order.
    """
    errors: dict[int, Fraction | None] = {}
    for i, hidden in hidden_from(question.space.links).items():
        if isinstance(f := question.evaluator, Weighted):
            weights = f.weights(prod(question.space.shape[j] for j in hidden))
            share = 2 - (weights[0] + weights[-1]) / sum(weights)
            errors[i] = None if sized and sum(weights) != 1 else len(hidden) * share
        elif question.certified:
            # What holds for every acceptable evaluator holds for max.
            errors[i] = Fraction(len(hidden))
        else:
            errors[i] = Fraction(2 * len(hidden)) if f is Family.BOUNDED else None
    return errors


def floor(question: Question) -> Bound:
    """Values that no game of the space has for its Q."""
    objective, space = question.subject, question.space
    if not isinstance(objective, Objective) or space.game_class == "general" or space.epsilon is None:
        return NOTHING
    if objective.concept != "ss" and (objective.measure, objective.concept) != ("q-minus", "abr"):
        return NOTHING
    loss = Fraction(0)
    for i, error in proxy_errors(question, objective.concept == "ss").items():
        if error is None:
            return NOTHING
        if space.shape[i] > 1:
            loss += space.epsilon * error * space.profiles / space.shape[i]
    return max(NOTHING, Bound(1 - loss))
