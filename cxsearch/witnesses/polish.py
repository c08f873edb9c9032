"""From a raw witness to the best one of its pattern, in numbers fit to print."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from cxsearch.games.shapes import MAX_SOLVER_PROFILES
from cxsearch.lemmas.registry import AS_LABELLED, ENVELOPE
from cxsearch.problem.found import Found, judged
from cxsearch.problem.question import Question
from cxsearch.proofs.query import Query
from cxsearch.runtime.budget import GRACE, Budget, Undecided

POLISHED_PROFILES = 400
"""Past this many profiles, polishing a game that was built from parts takes longer than all the rest."""
# A find is worth finishing even when the task's own work is used up, so polishing has work of its own.
_WORK = 30
# Where the limit is not attained, the witness comes within this share of ε, or of 1/10 if ε is larger.
_NEARNESS = Fraction(1, 20)
# Where there is no limit, it goes this much further than anything known.
_FAR = Fraction(100)


def polish(
    budget: Budget, question: Question, found: Found | None, target: Fraction | None, enveloped: bool = False
) -> Found | None:
    """The least value that the witness's pattern allows, and a readable witness at it or near it.

    If `enveloped`, the pattern is that of the concept's envelope, which has no cuts and so is far smaller.
    """
    space = question.space
    if not (found and question.objective and question.encodable) or space.profiles > MAX_SOLVER_PROFILES:
        return found
    from cxsearch.witnesses.pattern import Pattern

    own, asked = budget.aside(_WORK, GRACE / 2), question
    if enveloped and ENVELOPE.usable(question):
        asked = question.enveloped()
    with suppress(Undecided):
        value = found.value if asked is question else asked.value(found.witness)
        assert value is not None
        pattern = Pattern(Query(asked, own, AS_LABELLED), found.witness, value)
        if isinstance(least := pattern.limit, Fraction):
            near = least + min(space.epsilon or Fraction(1), Fraction(1, 10)) * _NEARNESS
            near = target if target is not None and least < target < near else near
            witness = pattern.readable(least) or pattern.readable(near)
        else:
            witness = pattern.readable(near := min(value, target or 0, Fraction(0)) - _FAR)
        # The limit is believed only when a game near it has passed the exact check.
        if (better := judged(question, witness, found.engine)) and better.value <= near:
            limit = min(pattern.limit, found.value, better.value)
            # The raw witness may be a shade better, but seldom in numbers that anyone would print.
            keep = found.value < better.value and (
                found.value == limit or (target is not None and found.value <= target)
            )
            lemmas = pattern.query.lemmas | ({ENVELOPE.name} if asked is not question else set())
            found = replace(found if keep else better, limit=limit, lemmas=lemmas)
    budget.work -= _WORK - own.work
    return found
