"""What tables are made from: resources, and set functions."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from itertools import chain, combinations, pairwise, product
from typing import Any

from cxsearch.checker.operators import arithmetic
from cxsearch.checker.reading import Links, Rejected, Shape, Table, number, require, table


def by_load(source: str, agents: int) -> Table:
    """From k = 0, where it is 0. A text with no k is a list, and a list of one serves every k."""
    if "k" in source:
        return [Fraction(0), *(arithmetic(source, k=Fraction(k)) for k in range(1, agents + 1))]
    listed = list(map(number, source.split(",")))
    require(len(listed) == 1 or len(listed) >= agents, "a list is too short")
    return [Fraction(0), *(listed * agents)[:agents]]


def kinds_of(bases: list[str], utilities: list[str], costs: bool, agents: int) -> list[tuple[Table, Table]]:
    """w and f for each basis. With costs, a basis is a latency that each of the k users pays."""
    found = []
    for basis, utility in zip(
        bases, utilities * len(bases) if len(utilities) == 1 else utilities, strict=True
    ):
        w = [x * (k if costs else 1) for k, x in enumerate(by_load(basis, agents))]
        require(min(w) >= 0, "a basis is negative")
        named = {
            "marginal": [b - a for a, b in pairwise(w)],
            "equal-share": [x / k for k, x in enumerate(w) if k],
        }
        found.append((w, [Fraction(0), *named[utility]] if utility in named else by_load(utility, agents)))
    return found


class Resources:
    def __init__(self, given: Any, entry: Callable[[str], Fraction]) -> None:
        names, self.costs = given.get("resources", range(len(given["values"]))), given.get("costs", False)
        places = {name: r for r, name in enumerate(names)}
        self.actions = [[[places[name] for name in action] for action in own] for own in given["actions"]]
        self.shape = tuple(map(len, self.actions))
        self.kinds = kinds_of(given["basis"], given["utility"], self.costs, len(self.shape))
        self.values = [list(map(entry, own if type(own) is list else [own])) for own in given["values"]]
        require(all(x >= 0 for own in self.values for x in own), "a value is negative")
        require(all(len({*x}) == len(x) for x in chain(*self.actions)), "an action holds a resource twice")

    def at(self, profile: Shape, i: int | None = None, absent: Shape = ()) -> Fraction:
        """W, or player i's utility."""
        loads = Counter(r for j, a in enumerate(profile) if j not in absent for r in self.actions[j][a])
        counted = loads if i is None else self.actions[i][profile[i]]
        pairs = ((r, *pair) for r in counted for pair in zip(self.values[r], self.kinds, strict=True))
        return sum((x * (w if i is None else f)[loads[r]] for r, x, (w, f) in pairs), Fraction(0))

    def class_kinds(self, scope: Any) -> list[tuple[Table, Table]]:
        """Where the rule is only called optimal, it is the game's own."""
        bases, agents = ["1"] if scope["class"] == "covering" else scope["basis"], len(self.shape)
        if scope["utility"] != ["optimal"]:
            return kinds_of(bases, scope["utility"], self.costs, agents)
        own = {tuple(w): f for w, f in self.kinds}
        return [(w, own.get(tuple(w), f)) for w, f in kinds_of(bases, ["marginal"], self.costs, agents)]

    def belongs(self, scope: Any) -> bool:
        named = scope["class"] in (("congestion",) if self.costs else ("covering", "resource"))
        return named and all(kind in self.class_kinds(scope) for kind in self.kinds)


Form = Counter[tuple[int | None, int]]
"""Multiples of W of a set, under the key (None, set), and of player i's utility there, under (i, set)."""


class SetFunction:
    """W on sets of actions. A set is a number whose bits are its actions, Player 1's lowest."""

    costs = False

    def __init__(self, given: Any, entry: Callable[[str], Fraction]) -> None:
        self.shape = shape = tuple(given["shape"])
        require(sum(shape) <= 12 and min(shape) > 0, "a set function has too many actions")
        self.bits = [[1 << sum(shape[:i]) + a for a in range(k)] for i, k in enumerate(shape)]
        self.partial = list(map(sum, product(*([*own, 0] for own in self.bits))))
        self.known: dict[tuple[int | None, int], Fraction] = {
            (None, s): x for s, x in enumerate(table(given["sets"], (2 ** sum(shape),), entry))
        }
        for i, shares in enumerate(given.get("shares", ())):
            own = zip(self.partial, table(shares, tuple(k + 1 for k in shape), entry), strict=True)
            self.known |= {(i, s): x for s, x in own}
        self.shared = "shares" in given

    def played(self, profile: Shape, absent: Shape = ()) -> int:
        return sum(self.bits[j][a] for j, a in enumerate(profile) if j not in absent)

    def form(self, shared: bool, *terms: tuple[Any, int | None, int]) -> Form:
        """Unless they are `shared` in some other way, utilities are marginal contributions."""
        total: Form = Counter()
        for factor, i, s in terms:
            total[i if shared else None, s] += factor
            if i is not None and not shared:
                total[None, s & ~sum(self.bits[i])] -= factor
        return total

    def granted(self, shared: bool, name: str, *about: int) -> Form:
        """What is at least 0 for every monotone submodular W with valid utilities."""
        s = about[-1]
        require(all(type(x) is int and 0 <= x < 2 ** sum(self.shape) for x in about), "a set is unknown")
        present = [i for i, own in enumerate(self.bits) if s & sum(own)]
        match name, about:
            case "monotone", (part, _) if part | s == s:
                return self.form(shared, (1, None, s), (-1, None, part))
            case "submodular", (t, _):
                return self.form(shared, (1, None, s), (1, None, t), (-1, None, s | t), (-1, None, s & t))
            case "contribution", (i, _) if s in self.partial and i - 1 in present:
                return self.form(shared, (1, i - 1, s), (-1, None, s), (1, None, s & ~sum(self.bits[i - 1])))
            case "budget", (_,) if s in self.partial:
                return self.form(shared, (1, None, s), *((-1, i, s) for i in present))
        raise Rejected(f"the class does not grant {name} of {about}")

    def value(self, form: Form) -> Fraction:
        return sum((factor * self.known[key] for key, factor in form.items()), Fraction(0))

    def at(self, profile: Shape, i: int | None = None, absent: Shape = ()) -> Fraction:
        return self.value(self.form(self.shared, (1, i, self.played(profile, absent))))

    def belongs(self, scope: Any) -> bool:
        if (
            scope["class"] != "submodular"
            or self.known[None, 0]
            or scope["utility"] not in (["marginal"], ["valid"])
        ):
            return False
        actions, everything = list(chain(*self.bits)), 2 ** sum(self.shape) - 1
        facts: list[tuple[Any, ...]] = [("monotone", everything - x, everything) for x in actions]
        facts += [
            ("submodular", s | x, s | y)
            for s in range(everything)
            for x, y in combinations(actions, 2)
            if not s & (x | y)
        ]
        shares = [
            ("contribution", i, s) for s in self.partial for i, own in enumerate(self.bits, 1) if s & sum(own)
        ]
        facts += shares + [("budget", s) for s in self.partial]
        surplus = {fact: self.value(self.granted(self.shared, *fact)) for fact in facts}
        return min(surplus.values()) >= 0 and (
            scope["utility"] == ["valid"] or not any(map(surplus.get, shares))
        )


Structure = Resources | SetFunction
STRUCTURED = ("covering", "resource", "congestion", "submodular")


def tables_of(made: Structure, hidden: Links = ()) -> list[Table]:
    """W and each utility, where each observer takes those hidden from her to be absent."""
    profiles, absent = list(product(*map(range, made.shape))), dict[int | None, Shape](hidden)
    return [[made.at(a, i, absent.get(i, ())) for a in profiles] for i in (None, *range(len(made.shape)))]


def structure(game: Any, entry: Callable[[str], Fraction] = number) -> Structure | None:
    return (
        SetFunction(game, entry) if "sets" in game else Resources(game, entry) if "values" in game else None
    )
