"""Resource games. One unknown value for each type of resource covers any number of resources."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from typing import Any

from cxsearch.errors import InputError, ShapeError
from cxsearch.games.draws import Draws
from cxsearch.games.invariance import Invariance
from cxsearch.games.shapes import Shape
from cxsearch.games.structured_class import StructuredClass
from cxsearch.games.structures.resources import Resources, Type
from cxsearch.games.structures.rules import COVERING, MARGINAL, OPTIMAL, RuleLike, Rules, several
from cxsearch.games.structures.set_functions import check_actions
from cxsearch.games.structures.structure import Structure
from cxsearch.solvers.model import Model, Range

# A drawn game has up to this many resources for each agent.
_RESOURCES_PER_AGENT = 3


def all_types(shape: Shape) -> list[Type]:
    return list(product(*(range(2**count) for count in shape)))[1:]


@dataclass(frozen=True)
class ResourceClass(StructuredClass):
    name: str = "resource"  # type: ignore[misc]
    rules: Rules = Rules((), (MARGINAL,))  # noqa: RUF009

    @classmethod
    def of(cls, rules: Rules) -> "ResourceClass":
        name = "congestion" if rules.costs else "covering" if rules.bases == COVERING else "resource"
        return cls(name, rules)

    def with_rules(self, basis: RuleLike, utility: RuleLike) -> "ResourceClass":
        if self.name == "covering" and several(basis):
            raise InputError("the class covering has its own basis; for another, take the class resource")
        if not (self.rules.bases or several(basis)):
            raise InputError('the class resource needs a basis, as in --basis "min(k, 2)"')
        return replace(self, rules=self.rules.given(basis, utility))

    @property
    def options(self) -> dict[str, Any]:
        basis = {} if self.name == "covering" else {"basis": list(self.rules.bases)}
        return {"class": self.name, **basis, "utility": list(self.rules.utilities)}

    @property
    def costs(self) -> bool:  # type: ignore[override]
        return self.rules.costs

    @property
    def invariance(self) -> Invariance:  # type: ignore[override]
        """One more player would change the optimal rule, and outgrow a list."""
        open_ended = not self.rules.agents and self.rules.utilities != (OPTIMAL,)
        return Invariance.LABELS | (Invariance.COPIES if open_ended else Invariance.NONE)

    @property
    def exact_potential(self) -> bool:  # type: ignore[override]
        return self.rules.utilities == (MARGINAL,) and not self.costs

    @property
    def players_named(self) -> int:
        return self.rules.agents

    def check(self, players: int) -> None:
        self.rules.check(players)
        if not any(map(any, self.rules.w(players))):
            raise ShapeError(f"the basis is 0 at each k up to {players}, so W is 0 in every game")

    def check_search(self, shape: Shape) -> None:
        check_actions(shape)

    def unknown(self, model: Model, shape: Shape) -> Resources:
        def name(kind: Type, basis: int) -> str:
            owns = ("".join(f"a{a}" for a in range(k) if kind[i] >> a & 1) for i, k in enumerate(shape))
            return f"value{basis + 1}_" + "_".join(own or "x" for own in owns)

        bases = range(len(self.rules.bases))
        values = {kind: [model.real(Range(0, 1), name(kind, b)) for b in bases] for kind in all_types(shape)}
        model.add(*(x >= 0 for own in values.values() for x in own))
        return Resources.of_types(self.rules, shape, values)

    def adopt(self, structure: Structure) -> Resources | None:
        """Its kinds of resource may be some of the class's, in any order and any spelling."""
        if not isinstance(structure, Resources) or structure.costs != self.costs:
            return None
        if structure.rules == self.rules:
            return structure
        agents = len(structure.shape)
        try:
            self.rules.check(agents)
        except InputError:
            return None
        ours, theirs = (
            list(zip(x.w(agents), x.f(agents), strict=True)) for x in (self.rules, structure.rules)
        )
        if not set(theirs) <= set(ours):
            return None
        places = [ours.index(kind) for kind in theirs]
        values = tuple(
            tuple(
                sum((x for x, k in zip(own, places, strict=True) if k == b), Fraction(0))
                for b in range(len(ours))
            )
            for own in structure.values
        )
        return replace(structure, rules=self.rules.fixed(agents), values=values)

    def placed(self, structure: Structure) -> list[Fraction]:
        member = self.adopt(structure)
        assert member is not None
        totals, none = member.by_type(), [Fraction(0)] * len(self.rules.bases)
        return [x for kind in all_types(member.shape) for x in totals.get(kind, none)]

    def select(
        self, structure: Structure, actions: Sequence[Sequence[int]], without: int | None
    ) -> Structure:
        if (member := self.adopt(structure)) is None:
            raise ShapeError(f"the game is not in the class {self}")
        chosen = member.select(actions, without)
        self.check(agents := len(chosen.shape))
        return replace(chosen, rules=self.rules.fixed(agents)).pruned()

    def drawn_structure(self, draws: Draws) -> Resources:
        """The resources through which a hidden agent reaches her observer are scaled down to fit ε."""
        shape, bases = draws.shape, len(self.rules.bases)
        count = int(draws.numbers((), _RESOURCES_PER_AGENT * len(shape)))
        # An action holds one resource in three, so that sharing is neither rare nor the rule.
        holds = [draws.numbers((count, k), 2).tolist() for k in shape]
        types = [
            tuple(sum(1 << a for a, x in enumerate(own[r]) if x == 2) for own in holds) for r in range(count)
        ]
        amounts = draws.numbers((count, bases), draws.unit).tolist()
        values = {kind: list(map(Fraction, own)) for kind, own in zip(types, amounts, strict=True)}
        coupled = {x for x in values if any(x[i] and 0 < x[j] < 2 ** shape[j] - 1 for i, j in draws.links)}

        def built() -> Resources:
            return Resources.of_types(self.rules, shape, values)

        whole = built()
        spread = max((whole.table(i).spread(j) for i, j in draws.links), default=0)
        tight = draws.epsilon is not None and spread > draws.epsilon * whole.table().max()
        scaled = {kind: values.pop(kind) for kind in sorted(coupled)} if tight else {}
        if not (top := built().table().max()):
            load = next(k for k in range(len(shape) + 1) if any(w[k] for w in self.rules.w(len(shape))))
            values[tuple(2**k - 1 if i < load else 0 for i, k in enumerate(shape))] = [Fraction(1)] * bases
            top = built().table().max()
        if tight and draws.epsilon:
            share = min(draws.epsilon * top / spread, Fraction(1))
            values |= {kind: [x * share for x in own] for kind, own in scaled.items()}
        return built().pruned()


RESOURCE, COVERING_GAMES, CONGESTION = (
    ResourceClass(),
    *map(ResourceClass.of, map(Rules.usual, (False, True))),
)
