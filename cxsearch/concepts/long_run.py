"""Where a learning rule leads in the long run: the recurrent states, and the stochastically stable ones."""

from dataclasses import dataclass

from cxsearch.concepts.concept import Concept
from cxsearch.concepts.constraints.payoffs import Payoffs, Subset
from cxsearch.concepts.constraints.process import Process, Source
from cxsearch.concepts.constraints.recurrence import Classes
from cxsearch.concepts.constraints.stability import Potentials
from cxsearch.concepts.impaired import Played
from cxsearch.concepts.solutions import marked
from cxsearch.dynamics.rules import LOGIT, Revisers, Rule
from cxsearch.games.exact import Mask
from cxsearch.games.invariance import Invariance
from cxsearch.kernels import dispatch


@dataclass(frozen=True, repr=False)
class LongRun(Concept):
    """A set of a process's states, with the memory projected out. It needs no permanent failure."""

    rule: Rule = LOGIT
    invariance = Invariance.ALL

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.rule if self.rule != LOGIT else ''})"

    def solve(self, game: Played) -> Mask:
        raise NotImplementedError

    def encode(self, game: Payoffs | Source) -> Subset:
        raise NotImplementedError

    @property
    def _reversible(self) -> bool:
        """In a potential game, one player's move and its reverse differ in resistance by what W gains."""
        return self.rule.revisers is Revisers.ONE and not self.rule.choice.by_best_replies


class RecurrentUnder(LongRun):
    """The states to which the moves without resistance keep returning."""

    name = "abr"

    @property
    def by_best_replies(self) -> bool:  # type: ignore[override]
        return self.rule.choice.free_if_best

    @property
    def holds_optima(self) -> bool:  # type: ignore[override]
        return self.rule.revisers is Revisers.ONE

    def solve(self, game: Played) -> Mask:
        return marked(game, dispatch.ABR, self.rule)

    def encode(self, game: Payoffs | Source) -> Subset:
        process = Process.of(game, self.rule)
        return Subset(process.projected(process.once(Classes.of).states))


class StableUnder(LongRun):
    """The states of least stochastic potential."""

    name = "ss"

    @property
    def by_best_replies(self) -> bool:  # type: ignore[override]
        return self.rule.choice.by_best_replies

    @property
    def holds_optima(self) -> bool:  # type: ignore[override]
        return self._reversible

    @property
    def only_optima(self) -> bool:  # type: ignore[override]
        return self._reversible

    def solve(self, game: Played) -> Mask:
        return marked(game, dispatch.SS, self.rule)

    def encode(self, game: Payoffs | Source) -> Subset:
        process = Process.of(game, self.rule)
        return Subset(process.projected(process.once(Potentials).stable))
