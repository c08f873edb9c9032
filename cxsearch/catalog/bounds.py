"""What the paper promises of an objective."""

from fractions import Fraction

from cxsearch.concepts.definitions.ss import SS
from cxsearch.dynamics.rules import PAPER
from cxsearch.games.classes.identical import IDENTICAL
from cxsearch.games.evaluators import name_of
from cxsearch.games.evaluators.single import Custom
from cxsearch.problem.question import Question
from cxsearch.problem.subjects import Objective


def paper_bound(question: Question) -> Fraction | None:
    """The best lower bound that the paper gives for the question's Q, if it gives any."""
    promise = paper_promise(question)
    return promise[1] if promise else None


def paper_promise(question: Question) -> tuple[str, Fraction] | None:
    """The stronger of Theorems 12 and 13 that applies, and its bound.

    Both bound Q⁺ under SS, and so Q⁻, which is never less. The value reported for a family holds for `max`,
    so a bound for `max` holds for it too. Which player has which number does not matter to either proof.
    """
    subject, space = question.subject, question.space
    q = subject.quality if isinstance(subject, Objective) else None
    if question.dynamics != PAPER:
        return None
    if q is None or q.concept != SS or space.epsilon is None or not set(space.links) <= set(space.coupled):
        return None
    evaluator = "max" if question.certified else name_of(question.evaluator)
    hidden_from_all = len({j for _, j in space.links}) == 1 and len(space.links) == space.players - 1
    if space.game_class == IDENTICAL and hidden_from_all and evaluator in ("max", "hurwicz:1"):
        return "Theorem 12", max(Fraction(0), 1 - space.epsilon)
    bounded = evaluator not in ("sum", "absent") and not (
        isinstance(question.evaluator, Custom) or question.remarks
    )
    if space.game_class.exact_potential and len(space.links) == 1 and bounded:
        # The least k with |A| < k makes k − 1 the number of profiles.
        return "Theorem 13", max(Fraction(0), 1 - 8 * space.epsilon * space.profiles)
    return None
