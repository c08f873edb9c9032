"""Games in which W is any monotone submodular function of the set of actions played."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from cxsearch.errors import InputError, choice
from cxsearch.games.classes.resource import COVERING_GAMES
from cxsearch.games.draws import Draws
from cxsearch.games.invariance import Invariance
from cxsearch.games.shapes import Shape
from cxsearch.games.structured_class import StructuredClass
from cxsearch.games.structures.rules import MARGINAL, RuleLike, several
from cxsearch.games.structures.set_functions import SetFunction, check_actions
from cxsearch.games.structures.structure import Structure
from cxsearch.solvers.linear import Lin
from cxsearch.solvers.model import Model, Range

VALID = "valid"
_PARTS = 4


@dataclass(frozen=True)
class Submodular(StructuredClass):
    utility: str = MARGINAL
    """Or `valid`: each player gets her marginal contribution or more, and all together get W or less."""

    name = "submodular"
    invariance = Invariance.LABELS | Invariance.COPIES

    def with_rules(self, basis: RuleLike, utility: RuleLike) -> "Submodular":
        if several(basis) or len(given := several(utility)) > 1:
            raise InputError("the class submodular takes no basis, and one utility: marginal or valid")
        return (
            Submodular(choice("utility for submodular games", given[0], (MARGINAL, VALID))) if given else self
        )

    @property
    def options(self) -> dict[str, Any]:
        return {"class": self.name, "utility": [self.utility]}

    @property
    def exact_potential(self) -> bool:  # type: ignore[override]
        return self.utility == MARGINAL

    def check_search(self, shape: Shape) -> None:
        check_actions(shape)

    def variables(self, model: Model, shape: Shape) -> SetFunction:
        check_actions(shape)
        sets = [model.real(Range(0, len(shape)), f"set_{s}") for s in range(1, 2 ** sum(shape))]
        function = SetFunction(shape, (Lin(), *sets))
        shares = (
            Lin() if s == rest else model.real(Range(0, 1), f"share{i + 1}_{s}")
            for i in range(len(shape) if self.utility == VALID else 0)
            for s, rest in zip(function.partial.flat, function.without(i).flat, strict=True)
        )
        return replace(function, shares=tuple(shares))

    def unknown(self, model: Model, shape: Shape) -> SetFunction:
        function = self.variables(model, shape)
        model.add(*(inequality.amount >= 0 for inequality in function.inequalities()))
        return function

    def adopt(self, structure: Structure) -> SetFunction | None:
        if not isinstance(structure, SetFunction) or structure.sets[0]:
            return None
        marginal = self._with_shares(replace(structure, shares=()))
        if structure.shares and self.utility == MARGINAL and structure.shares != marginal.shares:
            return None
        member = replace(structure, shares=(structure.shares or marginal.shares) * (self.utility == VALID))
        absent = (member.partial == member.without(i) for i in range(len(member.shape)))
        idle = np.array(member.shares, object)[np.ravel(list(absent))] if member.shares else ()
        return None if any(idle) or any(x.amount < 0 for x in member.inequalities()) else member

    def _with_shares(self, function: SetFunction) -> SetFunction:
        entries = np.fromiter(function.sets, object)
        tables = (function.partial_table(entries, i) for i in range(len(function.shape)))
        return replace(function, shares=tuple(x for table in tables for x in table.flat))

    def placed(self, structure: Structure) -> list[Fraction]:
        member = self.adopt(structure)
        assert member is not None
        return member.entries

    def drawn_structure(self, draws: Draws) -> SetFunction:
        """What is covered, up to a cap. With valid utilities, one player gets a part of what is left over."""
        shape, cover = draws.shape, COVERING_GAMES.drawn_structure(draws)
        check_actions(shape)
        covered: list[frozenset[int]] = [frozenset()]
        for action in (action for own in cover.actions for action in own):
            covered += [resources.union(action) for resources in covered]
        worth = {s: sum((cover.values[r][0] for r in s), Fraction(0)) for s in set(covered)}
        cap = max(worth.values()) * (2 * _PARTS - int(draws.numbers((), _PARTS))) / (2 * _PARTS)
        function = SetFunction(shape, tuple(min(worth[s], cap) for s in covered))
        if self.utility == MARGINAL:
            return function
        shares = np.array(self._with_shares(function).shares, object).reshape(len(shape), -1)
        left = np.array(function.sets, object)[function.partial.ravel()] - shares.sum(0)
        takers, part = (
            draws.numbers(left.shape, len(shape) - 1),
            Fraction(int(draws.numbers((), _PARTS)), _PARTS),
        )
        for i in range(len(shape)):
            shares[i] += left * part * ((takers == i) & (function.partial != function.without(i)).ravel())
        return replace(function, shares=tuple(shares.flat))


SUBMODULAR = Submodular()
