"""What a lemma may settle before the unknowns are made. By default nothing is settled."""

from dataclasses import dataclass, field


@dataclass
class Givens:
    optimum_first: bool = False
    """W is 1 at profile 0."""
    zero_when: dict[int, tuple[int, ...]] = field(default_factory=dict)
    """For a player i, other players such that g_i is 0 wherever she and they all play action 0."""
    common_payoff: bool = False
    """A player who sees all is taken to be paid W."""
    unit_denominators: set[object] = field(default_factory=set)
    """The Q terms whose denominator is 1."""
