"""How heights are rounded to levels, and what a number of levels says about Q."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor, lcm, prod

from cxsearch.games.evaluators.weighted import Weighted
from cxsearch.games.links import hidden_from
from cxsearch.lemmas.levels.claims import in_own_units
from cxsearch.lemmas.path import path_kind
from cxsearch.problem.bound import ANYTHING, NOTHING, Bound
from cxsearch.problem.question import Question

# The unit is ε cut into this many parts at most. An error that is no multiple of it is rounded up.
_MOST_PARTS = 4


@dataclass(frozen=True)
class Scale:
    """Level 0 is the height at the end of the descent.

    Under SS a height is rounded up to a multiple of `unit`. Under ABR strict preferences matter, so each
    multiple is an even level, and all heights between two multiples share the odd level between those.
    """

    unit: Fraction
    strict: bool
    per_epsilon: int
    """How many levels make ε."""
    under: dict[int, int]
    """For each observer, by how many levels her proxy can lie under her payoff."""
    over: dict[int, int]
    claimed: Bound | None = None
    """For a claim, where a witness's Q lies. Each game's own eps is then taken as 1."""

    @classmethod
    def of(cls, question: Question) -> "Scale":
        space, f, errors = question.space, question.evaluator, {}
        assert isinstance(f, Weighted)
        claimed = None if question.objective else in_own_units(question)
        epsilon = Fraction(1) if claimed else space.epsilon
        assert epsilon
        for i, hidden in hidden_from(space.links).items():
            spread = sum(space.shape[j] > 1 for j in hidden)
            errors[i] = [spread * error for error in f.errors(prod(space.shape[j] for j in hidden))]
        parts = min(lcm(*(x.denominator for pair in errors.values() for x in pair)), _MOST_PARTS)
        strict = path_kind(question) == "best-reply"
        under, over = (
            {i: ceil(x[side] * parts) * (1 + strict) for i, x in errors.items()} for side in (0, 1)
        )
        return cls(epsilon / parts, strict, parts * (1 + strict), under, over, claimed)

    def fall(self, player: int) -> int:
        """The most levels that one of her moves can lose."""
        return self.under.get(player, 0) + self.over.get(player, 0)

    def depth(self, bound: Bound) -> int:
        """How many levels a game must descend, at least, to be a witness within the bound."""
        if (bound := self.claimed or bound).finite is None:
            return 0
        loss = (1 - bound.finite) / self.unit
        if self.strict:
            return 2 * floor(loss) + (loss.denominator > 1 or not bound.inclusive)
        return ceil(loss) if bound.inclusive else floor(loss) + 1

    def excluded(self, depth: int) -> Bound:
        """The values that no witness has, if no game descends so many levels."""
        if self.claimed:
            return ANYTHING if depth <= self.depth(ANYTHING) else NOTHING
        if self.strict:
            return Bound(1 - depth // 2 * self.unit, depth % 2 == 0)
        return Bound(1 - (depth - 1) * self.unit)
