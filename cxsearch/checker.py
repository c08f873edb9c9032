"""An independent check of cxsearch findings. It needs Python 3.10 or later and nothing else.

    python -I checker.py FINDING.json ...

From the game and the claim's own text, it derives the class, epsilon, the solution sets, Q and the verdict in
exact arithmetic, and compares them with what the file records. Equations and definitions are numbered as in
Brown, Borowski and Marden. A profile is its index in the flattened table, and undefined is None.
"""

import ast
import json
import operator
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cache, cached_property, lru_cache, partial
from itertools import accumulate, chain, combinations, groupby, pairwise, product
from math import inf, lcm, prod
from pathlib import Path
from typing import Any, NamedTuple

Table = list[Fraction]
States = frozenset[int]
Shape = tuple[int, ...]
Links = tuple[tuple[int, Shape], ...]  # each observer with the players hidden from her, counted from 0

FORMATS = ("cxsearch-finding/1", "cxsearch-finding/2")
RECORDED = ("pne", "abr", "ss")
SHOWN = ("kind", "subject", "scope", "value", "shows", "proof", "instances", "certificate")
FAMILIES = ("every", "every-bounded", "every-proxy")


class Rejected(Exception):
    """The finding is false or malformed."""


def require(condition: object, message: str) -> None:
    if not condition:
        raise Rejected(message)


# Reading


@lru_cache(4096)
def number(text: str) -> Fraction:
    """An integer, a decimal or a quotient of them. A long exponent would take forever to write out."""
    text = text.replace("_", "")
    exponents = map(int, re.findall(r"[eE][-+]?(\d+)", text))
    require(len(text) < 10**5 and max(exponents, default=0) <= 2000, "a number is too long")
    top, slash, bottom = text.partition("/")
    return Fraction(top) / Fraction(bottom) if slash else Fraction(top)


def arithmetic(source: str, **names: Fraction) -> Fraction:
    """An entry of a formula, or a function of the load k. A lone * is a cell that only has to be low."""

    def value(node: ast.expr) -> Any:
        match node:
            case ast.Constant(int() | float()):
                return number(source[node.col_offset : node.end_col_offset])
            case ast.Name(name):
                return names[name]
            case ast.Call(ast.Name("min" | "max" | "abs" as name), parts, []):
                return {"min": min, "max": max, "abs": abs}[name](*map(value, parts))  # type: ignore[operator]
            case ast.IfExp(ast.Compare(first, orders, others), then, otherwise):
                steps = zip(orders, pairwise(map(value, (first, *others))), strict=True)
                return value(then if all(OPERATORS[type(op)][1](*pair) for op, pair in steps) else otherwise)
            case ast.UnaryOp(op, operand):
                return OPERATORS[type(op)][1](value(operand))
            case ast.BinOp(left, op, right):
                return OPERATORS[type(op)][1](value(left), value(right))
        raise Rejected(f"{source!r} is not arithmetic")

    return Fraction(0 if source == "*" else value(ast.parse(source, mode="eval").body))


def table(nested: Any, shape: Shape, entry: Callable[[str], Fraction] = number) -> Table:
    entries = [nested]
    for count in shape:
        require(all(type(row) is list and len(row) == count for row in entries), "a table has another shape")
        entries = [x for row in entries for x in row]
    return list(map(entry, entries))


def links(text: str, players: int) -> Links:
    hidden = defaultdict(set)
    for word in re.split(r"[\s,;]+", ":".join(part.strip() for part in text.lower().split(":"))):
        if word == "none":
            continue
        observers, others = (range(players) if end == "all" else [int(end) - 1] for end in word.split(":"))
        pairs = [(i, j) for i in observers for j in others if i != j]
        require(
            pairs and all(0 <= k < players for k in (*observers, *others)), f"the game has no link {word}"
        )
        for i, j in pairs:
            hidden[i].add(j)
    return tuple((i, tuple(sorted(hidden[i]))) for i in sorted(hidden))


def spelled(name: str) -> str:
    return name.strip().lower().replace("_", "-")


def evaluator_name(text: str) -> str:
    """One spelling for each evaluator."""
    name, colon, numbers = text.lower().partition(":")
    if not colon:
        return " ".join(text.split()) if {"(", "["} & set(text) else name.strip()
    return name.strip() + ":" + ",".join(str(number(x)) for x in re.split("[,;]", numbers))


def evaluate(name: str, row: Table, hidden: Shape = ()) -> Fraction:
    """An evaluator on the payoffs of the hidden players' joint actions, of which each has `hidden` many."""
    kind, colon, tail = name.partition(":")
    given, x = [number(word) for word in tail.split(",")] if colon else [], sorted(row)
    if kind == "hurwicz":
        (optimism,) = given
        require(0 <= optimism <= 1, "the hurwicz weight is outside [0, 1]")
        return optimism * x[-1] + (1 - optimism) * x[0]
    if kind == "owa":
        return sum((weight * payoff for weight, payoff in zip(given, x, strict=True)), Fraction(0))
    if kind == "assume":
        return dict(zip(product(*map(range, hidden)), row, strict=True))[(integer(*given),) * len(hidden)]
    if kind == "belief":
        require(min(given) >= 0 and sum(given) == 1 and {*hidden} == {len(given)}, "the belief is no mixture")
        chances = map(prod, product(given, repeat=len(hidden)))
        return sum((chance * payoff for chance, payoff in zip(chances, row, strict=True)), Fraction(0))
    return OF_SORTED[name](x) if name in OF_SORTED else piecewise(name, x)


OF_SORTED: dict[str, Callable[[Table], Fraction]] = {
    "min": min,
    "max": max,
    "sum": lambda x: sum(x[1:], x[0]),
    "mean": lambda x: sum(x[1:], x[0]) / len(x),
    "median": lambda x: (x[(len(x) - 1) // 2] + x[len(x) // 2]) / 2,
}


def piecewise(source: str, x: Table) -> Fraction:
    """An evaluator that is an expression in the sorted payoffs."""

    def value(node: ast.expr) -> Any:
        match node:
            case ast.Constant(int() | float()):
                return number(source[node.col_offset : node.end_col_offset])
            case ast.Call(ast.Name(name), [ast.Name("x")], []):
                return Fraction(len(x)) if name == "len" else OF_SORTED[name](x)
            case ast.Call(ast.Name("min" | "max" | "abs" as name), parts, []):
                return {"min": min, "max": max, "abs": abs}[name](*map(value, parts))  # type: ignore[operator]
            case ast.Subscript(ast.Name("x"), index):
                return x[integer(value(index))]
            case ast.UnaryOp(op, operand):
                return strictly(*OPERATORS[type(op)], value(operand))
            case ast.BinOp(left, op, right) if not isinstance(op, ast.Pow):
                return strictly(*OPERATORS[type(op)], value(left), value(right))
        raise Rejected(f"unknown evaluator {source!r}")

    return Fraction(value(syntax(source)))


@lru_cache(256)
def syntax(source: str) -> ast.expr:
    require(
        len(source) <= 10_000 and re.fullmatch(r'[ -"$-~]+', source), "a text is too long, or not plain ASCII"
    )
    return ast.parse(source, mode="eval").body


def integer(x: Any) -> int:
    require(type(x) is Fraction and x.denominator == 1, "a whole number is missing")
    return int(x)


# Graphs


@lru_cache(128)
def groups(shape: Shape, *players: int) -> list[list[int]]:
    """The sets of profiles that differ only in these players' actions. For one player, her lines."""
    found = defaultdict(list)
    for a, rest in enumerate(product(*([0] * k if i in players else range(k) for i, k in enumerate(shape)))):
        found[rest].append(a)
    return list(found.values())


def line_through(shape: Shape, a: int, i: int) -> range:
    stride = prod(shape[i + 1 :])
    first = a - a // stride % shape[i] * stride
    return range(first, first + shape[i] * stride, stride)


def components(edges: list[tuple[int, int]]) -> dict[int, int]:
    """For each node, a representative of its strongly connected component (Kosaraju)."""
    forward, backward = defaultdict(list), defaultdict(list)
    for a, b in edges:
        forward[a].append((b, False))
        backward[b].append(a)
    finished, seen, stack = [], set(), [(a, False) for a in forward]
    while stack:
        a, done = stack.pop()
        if done:
            finished.append(a)
        elif a not in seen:
            seen.add(a)
            stack += [(a, True), *forward[a]]
    root: dict[int, int] = {}
    for start in reversed(finished):
        todo = [start]
        while todo:
            if (a := todo.pop()) not in root:
                root[a] = start
                todo += backward[a]
    return root


def balanced(edges: list[tuple[Any, int, int]]) -> bool:
    """Whether, for every set of nodes, the least weight leaving equals the least weight entering.

    That is so exactly when each edge lies on a cycle of edges that are no heavier.
    """
    parent = {a: a for _, a, _ in edges}

    def find(a: int) -> int:
        while parent[a] != a:
            parent[a] = parent[parent[a]]
            a = parent[a]
        return a

    for _, level in groupby(sorted(edges), operator.itemgetter(0)):
        if joined := [(x, y) for _, a, b in level if (x := find(a)) != (y := find(b))]:
            root = components(joined)
            if any(root[a] != root[b] for a, b in joined):
                return False
            parent.update(root)
    return True


def whole(*tables: Table) -> Sequence[Sequence[Any]]:
    """The tables times one positive number. Integers are quicker than fractions, unless they are huge."""
    unit = 1
    for denominator in {x.denominator for entries in tables for x in entries}:
        if (unit := lcm(unit, denominator)).bit_length() > 1000:
            return tables
    return [[x.numerator * (unit // x.denominator) for x in entries] for entries in tables]


def spread(values: Table, sets: list[list[int]]) -> Fraction:
    return max(max(row) - min(row) for row in ([values[a] for a in group] for group in sets))


def smaller(values: Sequence[Fraction]) -> list[int]:
    """For each value, the positions of the smaller ones, as the bits of an integer."""
    before: dict[Fraction, int] = {}
    seen = 0
    for k in sorted(range(len(values)), key=values.__getitem__):
        before.setdefault(values[k], seen)
        seen |= 1 << k
    return [before[x] for x in values]


# What tables are made from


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


# Games


class Game:
    """Utilities and their solution sets.

    Each line has one best reply for a hub. All profiles of the line move to the hub for nothing, so only the
    hub needs the moves to the others.

    Unless `sized`, only the best replies are those of the game meant, and not the sizes of the payoffs.
    The `sign` is -1 if the numbers as `stated` are costs; `u` is always what the players maximise.
    """

    def __init__(
        self, shape: Shape, stated: list[Table], hidden: Links = (), sized: bool = True, sign: int = 1
    ) -> None:
        self.shape, self.stated, self.hidden, self.sized, self.sign = shape, stated, hidden, sized, sign
        self.u = u = stated if sign > 0 else [[-x for x in own] for own in stated]
        self.lines = [(i, line) for i, k in enumerate(shape) if k > 1 for line in groups(shape, i)]
        self.states = frozenset(range(len(u[0])))
        self.stable: States | None = None
        self.stable_under: dict[str, States] = {}
        self.replies, scaled = [], whole(*u)
        for i, line in self.lines:
            top = max(scaled[i][a] for a in line)
            self.replies.append([a for a in line if scaled[i][a] == top])

    @cached_property
    def pne(self) -> States:
        content, movers = Counter(a for best in self.replies for a in best), sum(k > 1 for k in self.shape)
        return frozenset(a for a in self.states if content[a] == movers)

    @property
    def strict_pne(self) -> States:
        return self.pne - {a for best in self.replies if len(best) > 1 for a in best}

    @cached_property
    def cycles(self) -> tuple[list[set[int]], bool]:
        """The recurrent classes of equation 3, and whether no best-reply path returns to its start."""
        edges = []
        for (_, line), best in zip(self.lines, self.replies, strict=True):
            hub = best[0]
            edges += [(a, hub) for a in line if a != hub] + [(hub, b) for b in best[1:]]
        root, members = components(edges), defaultdict(set)
        for a in self.states:
            members[root.get(a, a)].add(a)
        left = {root[a] for a, b in edges if root[a] != root[b]}
        return [members[r] for r in members if r not in left], len(members) == len(self.states)

    @property
    def abr(self) -> States:
        return frozenset().union(*self.cycles[0])

    @property
    def ss(self) -> States | None:
        if not self.sized:
            return self.abr if len(self.cycles[0]) == 1 else None
        require(self.stable, "a stochastic potential is missing")
        return self.stable

    def utility(self, i: int, a: int) -> Fraction | None:
        return self.stated[i][a] if self.sized else None

    def regret(self, a: int) -> Fraction | None:
        gains = (u[b] - u[a] for i, u in enumerate(self.u) for b in line_through(self.shape, a, i))
        return max(gains) if self.sized else None

    def gap(self) -> Fraction | None:
        ranked = (sorted(self.u[i][a] for a in line) for i, line in self.lines)
        return min((row[-1] - row[-2] for row in ranked), default=None) if self.sized else None

    def potential(self) -> bool | None:
        """Spread the only candidate from the first profile, one line at a time, and test equation 2."""
        w = {0: Fraction(0)}
        for i, line in sorted(self.lines, key=lambda pair: pair[1][0]):
            w |= {a: w[line[0]] + self.u[i][a] - self.u[i][line[0]] for a in line if a not in w}
        return has_potential(self, [w[a] for a in sorted(w)], *self.u) if self.sized else None

    def improvements_end(self) -> bool | None:
        edges = [(a, b) for i, line in self.lines for a in line for b in line if self.u[i][b] > self.u[i][a]]
        root = components(edges)
        return len(set(root.values())) == len(root) if self.sized else None

    def certify(self, potential: Table, name: str) -> None:
        """Only the stochastic potential v balances the weights v(a) + resistance(a, b) across every cut."""
        (v, *u), edges = whole(potential, *self.u), list[tuple[Any, int, int]]()
        for (i, line), (hub, *_) in zip(self.lines, self.replies, strict=True):
            for a in line:
                if a != hub:
                    edges += (v[a], a, hub), (v[hub] + u[i][hub] - u[i][a], hub, a)
        # If no profile is below its hub, no other move weighs less than its way through the hub.
        hubs_lowest = all(
            v[a] >= v[best[0]] for (_, line), best in zip(self.lines, self.replies, strict=True) for a in line
        )
        require(
            min(v) == 0 and hubs_lowest and balanced(edges), f"the stochastic potential of {name} is wrong"
        )
        self.stable = frozenset(a for a in self.states if v[a] == 0)

    def rows(self, hidden: Links) -> Iterable[tuple[int, list[int], Table]]:
        """Each observer, each set of profiles that she cannot tell apart, and her payoffs on it."""
        for i, others in hidden:
            for group in groups(self.shape, *others):
                yield i, group, [self.stated[i][a] for a in group]

    def apply(self, f: Callable[[Table, Shape], Any], hidden: Links) -> list[list[Any]]:
        """The utilities of equation 6."""
        u = [list(entries) for entries in self.stated]
        for i, group, row in self.rows(hidden):
            proxy = f(row, tuple(self.shape[j] for j in dict(hidden)[i]))
            for a in group:
                u[i][a] = proxy
        return u

    def sorted_dominance(self, hidden: Links) -> bool:
        """Whether, on each line of an observer, equal sorted rows strictly dominate all the others."""
        u = self.apply(lambda row, _: tuple(sorted(row if self.sign > 0 else map(operator.neg, row))), hidden)
        for i, others in hidden:
            firsts = {group[0] for group in groups(self.shape, *others)}
            for rows in ([u[i][a] for a in line] for line in groups(self.shape, i) if line[0] in firsts):
                top = max(rows)
                if not all(row == top or all(map(operator.lt, row, top)) for row in rows):
                    return False
        return True

    def admit(self, family: str, reduced: "Game") -> None:
        """Require that one evaluator of the family gives `reduced` (Definition 1)."""
        for i in set(range(len(self.shape))) - dict(reduced.hidden).keys():
            require(self.u[i] == reduced.u[i], f"the proxy table changes Player {i + 1}, who sees everyone")
        by_length: dict[int, dict[tuple[Fraction, ...], Fraction]] = defaultdict(dict)
        for i, group, row in self.rows(reduced.hidden):
            proxy = reduced.stated[i][group[0]]
            row.sort()
            require(all(reduced.stated[i][a] == proxy for a in group), "a proxy depends on a hidden action")
            require(family != "every-bounded" or row[0] <= proxy <= row[-1], "a proxy is out of bounds")
            if family != "every-proxy":
                first = by_length[len(row)].setdefault(tuple(row), proxy)
                require(first == proxy, "equal payoffs have different proxies")
        for f in by_length.values() if family in FAMILIES else ():
            dominated = [-1] * len(f)
            for column in zip(*f, strict=True):
                dominated = list(map(operator.and_, dominated, smaller(column)))
            pairs = zip(dominated, smaller(list(f.values())), strict=True)
            require(not any(rows & ~lower for rows, lower in pairs), "dominated payoffs lack a lower proxy")


class Impaired:
    """A game in which each observer's links are down at some of her revisions.

    She then goes by the proxies of `blind`; or, if there is none, by the actions that she last saw.
    """

    def __init__(self, nominal: Game, hidden: Links, blind: Game | None) -> None:
        self.nominal, self.hidden, self.blind, self.shape = nominal, hidden, blind, nominal.shape
        self.sized, self.sign, self.stable_under = (
            blind is None or blind.sized,
            nominal.sign,
            dict[str, States](),
        )


RULES = ("logit", "independent", "synchronous", "metropolis", "mistakes")
FAILURES = ("permanent", "intermittent", "last-seen")


class Process:
    """Every move of a rule, from its definition. A state is numbered profile * memories + memory."""

    def __init__(self, game: Game | Impaired, rule: str) -> None:
        require(rule in RULES, f"the rule {rule!r} is unknown")
        self.game, self.rule, self.shape = game, rule, game.shape
        remembers = isinstance(game, Impaired) and game.blind is None
        self.links = [(i, j) for i, others in game.hidden for j in others] if remembers else []
        self.memories = prod(self.shape[j] for _, j in self.links)
        require(prod(self.shape) * self.memories <= 10**6, "the process has too many states")
        self.states = list(product(*map(range, [*self.shape, *(self.shape[j] for _, j in self.links)])))
        number_of = {state: k for k, state in enumerate(self.states)}
        self.moves: list[tuple[int, int, Any]] = []
        for k, state in enumerate(self.states):
            options = [list(self.options(i, state)) for i in range(len(self.shape))]
            rests: Any = [[({}, 0)] * (rule == "independent") + own for own in options]
            for joint in (
                product(*rests) if rule in ("independent", "synchronous") else ([x] for x in chain(*options))
            ):
                changes = {place: x for change, _ in joint for place, x in change.items()}
                if (target := number_of[tuple(changes.get(place, x) for place, x in enumerate(state))]) != k:
                    self.moves.append((k, target, sum(cost for _, cost in joint)))
            require(len(self.moves) <= 10**7, "the process has too many moves")

    def options(self, i: int, state: Shape) -> Iterable[tuple[dict[int, int], Any]]:
        """What player i may change in the state when she revises, and at what resistance."""
        game, players = self.game, len(self.shape)
        own = {players + k: j for k, (observer, j) in enumerate(self.links) if observer == i}
        views: list[tuple[Game, dict[int, int], dict[int, int]]]
        if isinstance(game, Game):
            views = [(game, {}, {})]
        else:
            views = [(game.nominal, {}, {place: state[j] for place, j in own.items()})]
            if i in dict(game.hidden):
                views.append((game.blind or game.nominal, {j: state[place] for place, j in own.items()}, {}))
        for tables, believed, seen in views:
            a = sum(believed.get(j, state[j]) * prod(self.shape[j + 1 :]) for j in range(players))
            row = [tables.u[i][b] for b in line_through(self.shape, a, i)]
            top = row[state[i]] if self.rule == "metropolis" else max(row)
            for action, u in enumerate(row):
                yield {i: action, **seen}, int(u < top) if self.rule == "mistakes" else max(top - u, 0)

    def profiles(self, states: Iterable[int]) -> States:
        return frozenset(k // self.memories for k in states)

    def recurrent(self) -> States:
        root = components(free := [(a, b) for a, b, cost in self.moves if cost == 0])
        left = {root[a] for a, b in free if root[a] != root[b]}
        return self.profiles(k for k in range(len(self.states)) if root.get(k) not in left)

    def certify(self, given: Any, name: str) -> None:
        """As for the paper's rule: only the stochastic potential balances every cut."""
        v = table(given, (*self.shape, self.memories))
        (fluxes,) = whole([v[a] + cost for a, _, cost in self.moves])
        edges = [(flux, a, b) for flux, (a, b, _) in zip(fluxes, self.moves, strict=True)]
        require(min(v) == 0 and balanced(edges), f"the stochastic potential of {name} is wrong")
        self.game.stable_under[self.rule] = self.profiles(k for k, x in enumerate(v) if x == 0)


process_of = lru_cache(8)(Process)


def long_run(concept: str, game: Game | Impaired, rule: str) -> States | None:
    """abr or ss. If only best replies are known, it is undefined unless those decide it."""
    if not (game.sized or (rule != "metropolis" if concept == "abr" else rule == "mistakes")):
        return None
    if concept == "abr":
        return process_of(game, rule).recurrent()
    require(rule in game.stable_under, "a stochastic potential is missing")
    return game.stable_under[rule]


CONCEPTS: dict[str, Callable[[Game], States | None]] = {
    "pne": lambda game: game.pne,
    "strict_pne": lambda game: game.strict_pne,
    "abr": lambda game: game.abr,
    "ss": lambda game: game.ss,
}
# These can be read from a game of which only the best replies are known. Any other is then undefined.
FROM_BEST_REPLIES = ("pne", "strict_pne", "abr", "ss")
ENVELOPES = {"ss": "abr"}

# Each class, as a test of a game and its welfare.
CLASSES: dict[str, Callable[[Game, Table], bool]] = {
    "identical": lambda game, w: all(u == w for u in game.u),
    "marginal": lambda game, w: all(
        u[a] == w[a] - w[line[0]]
        for i, u in enumerate(game.u)
        for line in groups(game.shape, i)
        for a in line
    ),
    "potential": lambda game, w: has_potential(game, *whole(w, *game.u)),
    "ordinal": lambda game, w: all(
        smaller([game.u[i][a] for a in line]) == smaller([w[a] for a in line]) for i, line in game.lines
    ),
    "general": lambda game, w: True,
    "costs": lambda game, w: True,
}


def class_test(name: str) -> Callable[[Game, Table], bool]:
    if not name.startswith("weighted:"):
        require(name in CLASSES, f"the class {name!r} is unknown")
        return CLASSES[name]
    weights = list(map(number, name.removeprefix("weighted:").split(",")))
    require(min(weights) > 0, "a weight is not positive")
    return lambda game, w: has_potential(
        game, w, *([x / weight for x in u] for u, weight in zip(game.u, weights, strict=True))
    )


def sign_of(scope: Any) -> int:
    return -1 if scope.get("class") in ("costs", "congestion") else 1


def solutions(concept: str, game: Game | Impaired, rule: str = "logit") -> States | None:
    paper = isinstance(game, Game) and rule == "logit" and not (concept == "ss" and rule in game.stable_under)
    if concept in ("abr", "ss") and not paper:
        return long_run(concept, game, rule)
    if isinstance(game, Impaired):
        raise Rejected(f"{concept} needs a permanent failure")
    return CONCEPTS[concept](game) if game.sized or concept in FROM_BEST_REPLIES else None


def has_potential(game: Game, w: Sequence[Any], *u: Sequence[Any]) -> bool:
    """Equation 2."""
    return all(len({u[i][a] - w[a] for a in line}) == 1 for i, line in game.lines)


class Failure:
    """The game G of a finding, its welfare W, and the reduced game Gf."""

    def __init__(
        self,
        scope: Any,
        w: Table,
        u: list[Table],
        potentials: Any,
        proxy: tuple[Table, list[Table]] | None = None,
        made: Structure | None = None,
    ) -> None:
        self.shape = shape = tuple(scope["shape"])
        self.w, self.made, self.sign = w, made, sign_of(scope)
        require(len(u) == len(shape), "each player needs one table of utilities")
        self.g, self.hidden = Game(shape, u, sign=self.sign), links(scope["hide"], len(shape))
        if made:
            require(made.shape == shape and made.costs == (self.sign < 0), "the structure is of another game")
            require(
                [w, *u] == tables_of(made),
                "the tables are not those of the structure",
            )
        self.eps, self.evaluator = self.epsilon(scope.get("coupling") or scope["hide"]), scope["evaluator"]
        self.dominance = self.g.sorted_dominance(self.hidden)
        self.known: dict[tuple[str, Links, str], Game | Impaired] = {}
        self.rule, self.outage = scope.get("rule", "logit"), scope.get("failure", "permanent")
        require(self.rule in RULES, f"the rule {self.rule!r} is unknown")
        self.blind: Any = None
        """The reduced game of the scope's evaluator and links, if they are down for good."""
        f = scope["evaluator"]
        if proxy:
            require(proxy[0] == w and len(proxy[1]) == len(u), "the proxy table changes W or the players")
            self.blind = Game(shape, proxy[1], self.hidden, sign=self.sign)
            self.g.admit(f, self.blind)
        elif f not in ("every", "every-bounded"):
            self.blind = self.reduced(f, None, "permanent")
        elif self.dominance:
            self.blind = Game(
                shape,
                self.g.apply(partial(evaluate, "max"), self.hidden),
                self.hidden,
                sized=False,
                sign=self.sign,
            )
        self.gf = self.reduced()
        for name, potential in potentials.items():
            if under := re.fullmatch(r"ss\((.*), rule='(\w+)'\)", name):
                process_of(Claim.of(self, {"text": under[1]}, Game | Impaired), under[2]).certify(
                    potential, name
                )
            else:
                Claim.of(self, {"text": name}, Game).certify(table(potential, shape), name)

    @classmethod
    def read(cls, finding: Any) -> "Failure":
        scope, proxy = finding["scope"], finding["certificates"]["proxy"]
        shape, f = tuple(scope["shape"]), scope["evaluator"]
        require(0 < len(shape) <= 24 and min(shape) > 0, "the shape is not that of a game")
        tabulated = f.startswith("python:") or (f in FAMILIES and finding["kind"] == "counterexample")
        require(tabulated == (proxy is not None), "the proxy table is missing or out of place")

        def tables(game: Any) -> tuple[Table, list[Table]]:
            return table(game["welfare"], shape), [table(u, shape) for u in game["utilities"]]

        given = tables(proxy) if tabulated else None
        require(finding["game"].get("costs", False) == (sign_of(scope) < 0), "costs and the class disagree")
        return cls(
            scope,
            *tables(finding["game"]),
            finding["certificates"]["potentials"],
            given,
            structure(finding["game"]),
        )

    def belongs(self, scope: Any) -> bool:
        if scope["class"] in STRUCTURED:
            return self.made is not None and self.made.belongs(scope)
        return class_test(scope["class"])(self.g, self.w)

    def epsilon(self, coupling: str) -> Fraction:
        """Definition 4."""
        pairs = ((i, j) for i, others in links(coupling, len(self.shape)) for j in others)
        return max((spread(self.g.u[i], groups(self.shape, j)) for i, j in pairs), default=Fraction(0))

    def reduced(
        self, evaluator: str | None = None, hide: str | None = None, failure: str | None = None
    ) -> Any:
        """A Game, an Impaired one, or None if a family leaves even the best replies open."""
        outage, own = self.outage if failure is None else spelled(failure), evaluator is None and hide is None
        require(
            outage in FAILURES and (evaluator is None or outage != "last-seen"),
            "the failure is unknown, or has no evaluator",
        )
        if own and outage != "last-seen" and (outage == "permanent" or self.blind is None):
            return self.blind
        f = (
            ""
            if own or outage == "last-seen"
            else evaluator_name(self.evaluator if evaluator is None else evaluator)
        )
        hidden = self.hidden if hide is None else links(hide, len(self.shape))
        if (key := (f, hidden, outage)) in self.known:
            return self.known[key]
        if outage != "permanent":
            blind = None if outage == "last-seen" else self.reduced(evaluator, hide, "permanent")
            return self.known.setdefault(key, Impaired(self.g, hidden, blind))
        if f != "absent":
            u = self.g.apply(partial(evaluate, f), hidden)
        elif self.made is None:
            raise Rejected("the evaluator absent needs a structure")
        else:
            _, *u = tables_of(self.made, hidden)
        return self.known.setdefault(key, Game(self.shape, u, hidden, sign=self.sign))

    def welfare(self, pick: Callable[[Iterable[Fraction]], Fraction], states: States | None) -> Any:
        """`max` picks the best W and `min` the worst. A great cost is bad."""
        return self.sign * pick(self.sign * self.w[a] for a in states) if states else None

    def quality(
        self,
        measure: str,
        concept: str,
        gf: Game | Impaired | None,
        bound: bool = False,
        rule: str | None = None,
    ) -> Fraction | None:
        """Equations 7 and 8. SS lies in ABR, so where only best replies are known, ABR gives a `bound`."""
        require(concept in CONCEPTS, f"unknown concept {concept!r}")
        after, before = {"q_minus": (max, min), "q_plus": (min, max)}[measure]
        rule = rule or self.rule
        if gf is None:
            return None
        if (
            bound
            and concept in ENVELOPES
            and not gf.sized
            and self.sign > 0
            and isinstance(gf, Game)
            and rule == "logit"
        ):
            top = self.welfare(max, solutions(ENVELOPES[concept], gf))
        else:
            top = self.welfare(after, solutions(concept, gf, rule))
        bottom = self.welfare(before, solutions(concept, self.g, rule))
        return top / bottom if top is not None and bottom else None

    def objective(self, subject: Any) -> Fraction | None:
        if "objective" not in subject:
            return self.quality(subject["measure"].replace("-", "_"), subject["concept"], self.gf, bound=True)
        value: Fraction | None = Claim.of(self, subject["objective"], Fraction)
        return value

    def aligned(self, game: Game) -> bool:
        """Equation 21."""
        require(game is not self.g, "aligned takes a reduced game")
        w = Game(self.shape, [[self.sign * x for x in self.w]] * len(self.shape)).apply(
            partial(evaluate, "max"), game.hidden
        )
        return all(
            min(w[i][a] for a in best) == max(w[i][a] for a in line)
            for (i, line), best in zip(game.lines, game.replies, strict=True)
            if i in dict(game.hidden)
        )

    def mpd(self, one: Game, other: Game) -> Fraction | None:
        """Definition 15."""
        gaps = (list(map(operator.sub, u, v)) for u, v in zip(one.u, other.u, strict=True))
        greatest = max(spread(gap, groups(self.shape, i)) for i, gap in enumerate(gaps))
        return greatest if one.sized and other.sized else None

    def record(self) -> dict[str, Any]:
        """What a true finding lists under "record"."""
        profiles = list(product(*map(range, self.shape)))

        def meant(concept: str) -> Any:
            return self.gf if concept != "pne" or self.outage == "permanent" else None

        def listed(game: Game | Impaired | None, concept: str) -> list[list[int]] | None:
            states = solutions(concept, game, self.rule) if game else None
            return None if states is None else [list(profiles[a]) for a in sorted(states)]

        return {
            "epsilon": str(self.eps),
            "nominal": {c: listed(self.g, c) for c in RECORDED},
            "reduced": {c: listed(meant(c), c) for c in RECORDED},
            **{
                m: {c: text(self.quality(m, c, meant(c), True)) for c in RECORDED}
                for m in ("q_minus", "q_plus")
            },
        }


def text(value: Fraction | None) -> str | None:
    return None if value is None else str(value)


# Claims


def power(base: Fraction, exponent: Fraction) -> Fraction | None:
    size = (base.numerator * base.denominator).bit_length() - 1
    require(size * abs(exponent) <= 10**7, "a power is too long")
    return None if base == 0 and exponent < 0 else base ** integer(exponent)


# A number is a Fraction, a profile an int, a set a frozenset, and a list of numbers a tuple.
COLLECTIONS = (frozenset, tuple)
OVER_GENERATORS = ("all", "any", "sum", "mean", "min", "max", "argmin", "argmax", "tuple")
OPERATORS: dict[type, tuple[Any, Callable[..., Any]]] = {
    ast.Add: (Fraction, operator.add),
    ast.Mult: (Fraction, operator.mul),
    ast.Div: (Fraction, lambda a, b: a / b if b else None),
    ast.Pow: (Fraction, power),
    ast.BitAnd: (COLLECTIONS, lambda a, b: type(a)(dict.fromkeys(x for x in a if x in b))),
    ast.BitOr: (COLLECTIONS, lambda a, b: type(a)(dict.fromkeys([*a, *b]))),
    ast.Sub: (
        (Fraction, *COLLECTIONS),
        lambda a, b: a - b if type(a) is not tuple else tuple(dict.fromkeys(x for x in a if x not in b)),
    ),
    ast.Lt: ((Fraction, frozenset), operator.lt),
    ast.LtE: ((Fraction, frozenset), operator.le),
    ast.Eq: ((Fraction, frozenset, int), operator.eq),
    ast.NotEq: ((Fraction, frozenset, int), operator.ne),
    ast.GtE: ((Fraction, frozenset), operator.ge),
    ast.Gt: ((Fraction, frozenset), operator.gt),
    ast.USub: (Fraction, operator.neg),
    ast.UAdd: (Fraction, operator.pos),
    ast.Not: (bool, operator.not_),
}


def typed(kind: Any, *values: Any) -> tuple[Any, ...]:
    known = [x for x in values if x is not None]
    require(all(isinstance(x, kind) and type(x) is type(known[0]) for x in known), "the claim mixes kinds")
    return values


def strictly(kind: Any, function: Callable[..., Any], *values: Any) -> Any:
    """Undefined if any argument is."""
    return None if any(x is None for x in typed(kind, *values)) else function(*values)


def connect(decisive: bool, tests: Iterable[Any]) -> bool | None:
    """Kleene's `or` if `decisive`, else his `and`. It reads no further than it must."""
    result: bool | None = not decisive
    for test in tests:
        if typed(bool, test)[0] is decisive:
            return bool(decisive)
        result = None if test is None else result
    return result


def negated(test: bool | None) -> Any:
    return strictly(bool, operator.not_, test)


class Written(list[Any]):
    """Numbers in round brackets: a profile, or a list of numbers, as its place demands."""


class Scope(NamedTuple):
    source: str
    names: dict[str, Callable[[], Any]]
    """The variables and the parameters."""
    inside: str | None = None
    """The `let` name whose text this is."""


class Claim:
    """The values of a claim's terms. Python's parser reads the text; nothing in it is ever run."""

    def __init__(self, failure: Failure, let: dict[str, str]) -> None:
        self.on, self.steps = failure, 0
        self.known: dict[object, Any] = {}
        heads = ((re.findall(r"\w+", head), meaning) for head, meaning in let.items())
        self.let = {name: (parameters, meaning) for (name, *parameters), meaning in heads}
        g, w, shape, top = failure.g, failure.w, failure.shape, failure.welfare(max, failure.g.states)
        self.names = {
            "G": g,
            "Gf": failure.gf,
            "A": g.states,
            "N": tuple(Fraction(i + 1) for i in range(len(shape))),
            "optima": frozenset(a for a, x in enumerate(w) if x == top),
            "eps": failure.eps,
            "profiles": Fraction(len(w)),
            "players": Fraction(len(shape)),
        }

        def ratio(pick: Any, game: Game) -> Any:
            return strictly(*OPERATORS[ast.Div], failure.welfare(pick, game.pne), top)

        def replies(a: int, i: int, game: Game) -> States | None:
            line = line_through(shape, a, i)
            best = max(game.u[i][b] for b in line)
            return frozenset(b for b in line if game.u[i][b] == best) if game.sized else None

        def pne(game: Game, tolerance: Any = ...) -> States | None:
            if tolerance is ...:
                return game.pne
            regrets = list(map(game.regret, range(len(w))))
            return frozenset(a for a, x in enumerate(regrets) if x <= tolerance) if game.sized else None

        # Each function with its parameters. `take` says what their names demand.
        self.functions: dict[str, tuple[str, Callable[..., Any]]] = {
            **{concept: ("X", partial(solutions, concept)) for concept in CONCEPTS},
            "pne": ("X tolerance", pne),
            "abr": ("X rule", lambda game, rule=failure.rule: solutions("abr", game, rule)),
            "ss": ("X rule", lambda game, rule=failure.rule: solutions("ss", game, rule)),
            "weakly_acyclic": ("X", lambda game: all(states & game.pne for states in game.cycles[0])),
            "best_reply_paths_end": ("X", lambda game: game.cycles[1]),
            "improvement_paths_end": ("X", Game.improvements_end),
            "potential": ("X", Game.potential),
            "aligned": ("X", failure.aligned),
            "mpd": ("X Y", failure.mpd),
            **{
                m: ("c X rule", lambda c, game, rule=None, m=m: failure.quality(m, c, game, False, rule))
                for m in ("q_minus", "q_plus")
            },
            "len": ("S", lambda members: Fraction(len(members))),
            "best": ("S", lambda states: failure.welfare(max, frozenset(states))),
            "worst": ("S", lambda states: failure.welfare(min, frozenset(states))),
            "abs": ("x", abs),
            "actions": ("i", lambda i: Fraction(shape[i])),
            "eps": ("links", failure.epsilon),
            "W": ("a", w.__getitem__),
            "U": ("i a X", lambda i, a, game=g: game.utility(i, a)),
            "payoff": ("i a X", lambda i, a, game=g: game.u[i][a] if game.sized else None),
            "line": ("a i", lambda a, i: frozenset(line_through(shape, a, i))),
            "deviate": ("a i action", lambda a, i, x: line_through(shape, a, i)[self.action(i, x)]),
            "replies": ("a i X", lambda a, i, game=g: replies(a, i, game)),
            "regret": ("a X", lambda a, game=g: game.regret(a)),
            "gap": ("X", lambda game=g: game.gap()),
            "poa": ("X", lambda game=g: ratio(min, game)),
            "pos": ("X", lambda game=g: ratio(max, game)),
        }

    @classmethod
    def of(cls, failure: Failure, expression: Any, kind: Any) -> Any:
        source = expression["text"]
        return typed(kind, cls(failure, expression.get("let", {})).value(syntax(source), Scope(source, {})))[
            0
        ]

    def count(self, steps: int) -> None:
        self.steps += steps
        require(self.steps <= 10**6, "written out, the claim is too long")

    def player(self, i: Any) -> int:
        require(1 <= integer(i) <= len(self.on.shape), f"there is no Player {i}")
        return int(i) - 1

    def action(self, i: int, x: Any) -> int:
        require(0 <= integer(x) < self.on.shape[i], f"Player {i + 1} has no action {x}")
        return int(x)

    def profile(self, given: Any) -> Any:
        """What is written as a profile becomes one. Anything else stays as it is."""
        if not isinstance(given, Written):
            return given
        shape = self.on.shape
        require(len(given) == len(shape), "a profile has another number of players")
        return sum(self.action(i, x) * prod(shape[i + 1 :]) for i, x in enumerate(given))

    def take(self, parameter: str, node: ast.expr, scope: Scope) -> Any:
        if parameter == "rule":
            return spelled(ast.literal_eval(node))
        if parameter in ("c", "links", "evaluator", "hide", "failure"):
            return typed(str, node.id if isinstance(node, ast.Name) else ast.literal_eval(node))[0]
        value = self.value(node, scope)
        if parameter == "i":
            return self.player(value)
        kind = {"a": int, "S": (*COLLECTIONS, Written), "X": (Game, Impaired), "Y": Game}.get(
            parameter, Fraction
        )
        return typed(kind, self.profile(value) if parameter == "a" else value)[0]

    def domain(self, node: ast.expr, scope: Scope) -> Any:
        """After `in`, the name of a count stands for the things that it counts."""
        value = self.value(node, scope)
        match node:
            case ast.Name("players" | "profiles" as name) if type(value) is Fraction:
                return self.names["N" if name == "players" else "A"]
            case ast.Call(ast.Name("actions")) if type(value) is Fraction:
                return tuple(map(Fraction, range(integer(value))))
        return value

    def cases(
        self, clauses: list[ast.comprehension], scope: Scope, guard: bool | None = True
    ) -> Iterable[tuple[Scope, bool | None]]:
        """The values of the variables, with a guard that is None where it is not known whether they count."""
        if not clauses:
            yield scope, guard
            return
        clause, domain = clauses[0], self.domain(clauses[0].iter, scope)
        assert isinstance(clause.target, ast.Name)
        for x in self.on.g.states if domain is None else typed((*COLLECTIONS, Written), domain)[0]:
            self.count(1)
            inner = scope._replace(names={**scope.names, clause.target.id: partial(lambda x: x, x)})
            tests = chain(
                [guard, None if domain is None else True], (self.value(t, inner) for t in clause.ifs)
            )
            if (counts := connect(False, tests)) is not False:
                yield from self.cases(clauses[1:], inner, counts)

    def gather(self, name: str, node: Any, scope: Scope, default: ast.expr | None = None) -> Any:
        if name in ("argmin", "argmax"):
            (clause,), top, inside = node.generators, self.gather(name[3:], node, scope), {}
            for inner, guard in self.cases([clause], scope):
                reaches = strictly(Fraction, operator.eq, self.value(node.elt, inner), top)
                inside[self.take("a", clause.target, inner)] = connect(False, [guard, reaches])
            return None if None in inside.values() else frozenset(a for a in inside if inside[a])
        pairs = ((guard, self.value(node.elt, inner)) for inner, guard in self.cases(node.generators, scope))
        if name == "all":
            return connect(False, (connect(True, [negated(guard), x]) for guard, x in pairs))
        if name == "any":
            return connect(True, (connect(False, pair) for pair in pairs))
        if name == "set":
            inside = {}
            for guard, x in pairs:
                (a,) = typed(int, self.profile(x))
                inside[a] = connect(True, [inside.get(a, False), guard])
            return None if None in inside.values() else frozenset(inside)
        counted = name in ("sum", "mean")
        values = [guard and (Fraction(x) if counted and type(x) is bool else x) for guard, x in pairs]
        if not values and name != "tuple":
            return Fraction(0) if name == "sum" else self.value(default, scope) if default else None
        return strictly(
            Fraction, lambda *x: Written(x) if name == "tuple" else OF_SORTED[name](list(x)), *values
        )

    def call(self, node: ast.Call, name: str, scope: Scope) -> Any:
        arguments, words = node.args, {str(word.arg): word.value for word in node.keywords}
        match name, arguments:
            case _, [ast.GeneratorExp() | ast.ListComp() as x] if name in OVER_GENERATORS:
                return self.gather(name, x, scope, **words)
            case "min" | "max", [_, _, *_]:
                return strictly(
                    Fraction, {"min": min, "max": max}[name], *(self.value(x, scope) for x in arguments)
                )
            case "W", [_, _, *_]:
                return self.on.w[self.profile(Written(self.value(x, scope) for x in arguments))]
            case "range", _:
                given = (
                    dict(zip(["start", "stop"][len(arguments) + len(words) == 1 :], arguments, strict=False))
                    | words
                )
                ends = {"start": 0} | {key: integer(self.value(x, scope)) for key, x in given.items()}
                self.count(max(ends["stop"] - ends["start"], 0))
                return tuple(map(Fraction, range(ends["start"], ends["stop"])))
            case "implies", _:
                given = bind(["premise", "conclusion"], arguments, words)
                premise = self.value(given["premise"], scope)
                return premise is False or connect(
                    True, [negated(premise), self.value(given["conclusion"], scope)]
                )
            case "reduced", _:
                given = bind(["evaluator", "hide", "failure"], arguments, words)
                return self.on.reduced(**{key: self.take(key, x, scope) for key, x in given.items()})
        require(name in self.functions, f"the function {name!r} is outside the claim language")
        parameters, function = self.functions[name]
        given = bind(parameters.split(), arguments, words)
        if name.startswith("q_") and "X" not in given:
            values = [
                self.take("c", given.pop("c"), scope),
                self.on.gf,
                *(self.take(*pair, scope) for pair in given.items()),
            ]
        else:
            values = [self.take(key, given[key], scope) for key in parameters.split()[: len(given)]]
        require(
            "rule" in parameters or Impaired not in map(type, values), f"{name} needs a permanent failure"
        )
        return None if any(x is None for x in values) else function(*values)

    def defined(self, name: str, scope: Scope) -> bool:
        """Within its own meaning, a `let` name is the built-in name that it hides."""
        return name in self.let and name != scope.inside

    def written_out(self, name: str, node: ast.expr, scope: Scope) -> Any:
        parameters, source = self.let[name]
        words = {str(word.arg): word.value for word in getattr(node, "keywords", ())}
        given = bind(parameters, getattr(node, "args", []), words)
        names: Any = {key: cache(partial(self.value, given[key], scope)) for key in parameters}
        return self.value(syntax(source), Scope(source, names, name))

    def compared(self, order: ast.cmpop, left: Any, right: Any) -> Any:
        if isinstance(order, ast.In | ast.NotIn):
            member = self.profile(left)
            inside = (
                None
                if member is None or right is None
                else member in typed((*COLLECTIONS, Written), right)[0]
            )
            return inside if isinstance(order, ast.In) else negated(inside)
        return strictly(*OPERATORS[type(order)], *alike(self.profile(left), self.profile(right)))

    def value(self, node: ast.expr, scope: Scope) -> Any:
        """It is worked out once for each value of the variables in it."""
        self.count(1)
        if (key := (node, scope.inside, *map(scope.names.get, names_in(node)))) not in self.known:
            self.known[key] = x = self.worked_out(node, scope)
            require(
                type(x) is not Fraction or x.numerator.bit_length() + x.denominator.bit_length() < 10**7,
                "a number is too long",
            )
        return self.known[key]

    def worked_out(self, node: ast.expr, scope: Scope) -> Any:
        value = partial(self.value, scope=scope)
        match node:
            case ast.Constant(bool(truth)):
                return truth
            case ast.Constant(int() | float()):
                return number(scope.source[node.col_offset : node.end_col_offset])
            case ast.Name(name) if name in scope.names:
                return scope.names[name]()
            case ast.Name(name) | ast.Call(ast.Name(name)) if self.defined(name, scope):
                return self.written_out(name, node, scope)
            case ast.Name(name) if name in self.names:
                return self.names[name]
            case ast.Call(ast.Name(name)):
                return self.call(node, name, scope)
            case ast.UnaryOp(sign, operand) if type(sign) in OPERATORS:
                return strictly(*OPERATORS[type(sign)], value(operand))
            case ast.BinOp(left, op, right) if type(op) in OPERATORS:
                return strictly(*OPERATORS[type(op)], *alike(value(left), value(right)))
            case ast.Compare(first, orders, others):
                steps = zip(orders, pairwise(map(value, (first, *others))), strict=True)
                return connect(False, (self.compared(order, *pair) for order, pair in steps))
            case ast.BoolOp(connective, tests):
                return connect(isinstance(connective, ast.Or), map(value, tests))
            case ast.IfExp(test, then, otherwise):
                return strictly(bool, lambda truth: value(then if truth else otherwise), value(test))
            case ast.Tuple(parts):
                return Written(map(value, parts))
            case ast.Set(parts) | ast.List(parts) | ast.Dict([], parts):
                members = [self.profile(value(x)) for x in parts]
                if members and type(members[0]) is int:
                    return frozenset(typed(int, *members))
                return tuple(dict.fromkeys(members) if isinstance(node, ast.Set) else members)
            case ast.SetComp():
                return self.gather("set", node, scope)
            case ast.Subscript(ast.Name("W"), index) if "W" not in scope.names and not self.defined(
                "W", scope
            ):
                return self.on.w[self.take("a", index, scope)]
            case ast.Subscript(profile, index):
                a, i = self.take("a", profile, scope), self.take("i", index, scope)
                return Fraction(line_through(self.on.shape, a, i).index(a))
        raise Rejected(
            f"{scope.source[node.col_offset : node.end_col_offset]!r} is outside the claim language"
        )


@lru_cache(4096)
def names_in(node: ast.expr) -> list[str]:
    return sorted({x.id for x in ast.walk(node) if isinstance(x, ast.Name)})


def bind(parameters: list[str], arguments: list[ast.expr], words: dict[str, ast.expr]) -> dict[str, ast.expr]:
    given = dict(zip(parameters, arguments, strict=False)) | words
    require(
        len(given) == len(arguments) + len(words) and given.keys() <= {*parameters}, "arguments do not fit"
    )
    return given


def alike(left: Any, right: Any) -> tuple[Any, Any]:
    """`{}` beside a set of profiles is one too, and round brackets beside a list of numbers make another."""
    if isinstance(left, frozenset) and right == ():
        return left, frozenset()
    return left, tuple(right) if isinstance(left, tuple) and isinstance(right, Written) else right


# Ladders


def weighs_payoffs(evaluator: str, count: int) -> bool:
    """Whether it is named as a sum of `count` sorted payoffs, with no weight below 0 and some above."""
    if evaluator.partition(":")[0] not in ("hurwicz", "owa", *OF_SORTED):
        return False
    rises = [evaluate(evaluator, [Fraction(k >= count - n) for k in range(count)]) for n in range(count + 1)]
    return all(a <= b for a, b in pairwise(rises)) and rises[0] < rises[-1]


class Ladder:
    """Games in which one block of columns repeats between two ends. All numbers are in units of epsilon.

    Column c matters in the rows c to c + band - 1, its band, and W is 0 elsewhere. The manual's page on
    constructions has the argument that leads from `stretches` to every greater number of repeats.
    """

    def __init__(self, given: Any, game_class: str, evaluator: str, measure: str, concept: str) -> None:
        self.top, self.block, self.bottom = (given[part] for part in ("top", "block", "bottom"))
        self.drop, self.peak, self.rest = (number(given[key]) for key in ("drop", "peak", "rest"))
        self.band, self.hidden, self.trim = (
            len(self.block[0]["welfare"]),
            len(self.block[0]["own"]),
            given["trim"],
        )
        self.game_class, self.evaluator = game_class, evaluator
        require(
            evaluator in FAMILIES[:2] or weighs_payoffs(evaluator, self.hidden),
            "a ladder needs weights on the sorted payoffs",
        )
        require(game_class in ("identical", "potential"), "a ladder has identical interests or a potential")
        require(measure in ("q-minus", "q-plus") and concept in ("abr", "ss"), "a ladder is about abr or ss")
        ends = len(self.top), len(self.bottom)
        trimmed = all(0 <= cut <= min(end, self.band - 1) for cut, end in zip(self.trim, ends, strict=True))
        require(self.drop > 0 and trimmed, "the drop is not positive, or the trim cuts into the block")
        # Otherwise Q's denominator is the greatest W: optima are recurrent, and they alone are stable.
        self.climbs = (measure, concept) == ("q-minus", "abr")
        self.known: dict[int, tuple[Failure, dict[int, int]]] = {}

    def shape(self, repeats: int) -> Shape:
        count = len(self.top) + repeats * len(self.block) + len(self.bottom)
        return count + self.band - 1 - sum(self.trim), self.hidden, count

    def built(self, repeats: int) -> tuple[Failure, dict[int, int]]:
        """The game, and the column of each profile of the band."""
        if repeats in self.known:
            return self.known[repeats]
        rows, hidden, count = shape = self.shape(repeats)
        require(rows * hidden * count <= 10**5, "the ladder is too large to check")
        columns = [(c, repeats) for c in self.top] + [
            (c, k) for k in range(repeats)[::-1] for c in self.block
        ]
        columns += [(c, 0) for c in self.bottom]
        w, u, band = [], [], {}
        for a, (r, x, c) in enumerate(product(*map(range, shape))):
            (column, level), d = columns[c], r + self.trim[0] - c
            if 0 <= d < self.band:
                band[a] = c
            w.append(number(column["welfare"][d][x]) + level * self.drop if a in band else Fraction(0))
            u.append(w[a] + number(column["own"][x]))
        scope = {"shape": shape, "hide": "1:2", "evaluator": self.evaluator}
        self.known[repeats] = Failure(scope, w, [u, w, w], {}), band
        return self.known[repeats]

    def works(self, repeats: int) -> bool:
        """Whether, after the failure, play rests at `rest` or below, though it was at the peak before."""
        (on, band), height = self.built(repeats), self.peak + repeats * self.drop
        return (
            on.gf is not None
            and on.eps <= 1
            and min(on.w) >= 0
            and max(on.w) == height > 0
            and CLASSES[self.game_class](on.g, on.w)
            # So raising the whole band changes no best reply.
            and all(
                a in band
                for game in (on.g, on.gf)
                for (i, _), best in zip(game.lines, game.replies, strict=True)
                for a in best
                if i != 1
            )
            and on.welfare(max, on.gf.abr) <= self.rest
            and (not self.climbs or on.welfare(min, on.g.abr) == height)
        )

    def stretches(self, repeats: int) -> bool:
        """Whether it works at this length in a way that carries over to all greater ones."""
        (on, band), period, reach = self.built(repeats), len(self.block), self.band - 1
        first, last = len(self.top), len(self.top) + repeats * period - 1
        start = first + repeats // 2 * period
        end = start + period - 1
        if not (first + reach <= start and end + reach <= last and self.works(repeats) and on.gf):
            return False

        def columns(low: float, high: float) -> set[int]:
            return {a for a, c in band.items() if low <= c <= high}

        def settles(game: Game, beyond: set[int], starts: set[int], within: set[int]) -> bool:
            """Its recurrent states lie `beyond` the middle block, and the starts reach them from `within`."""
            reached, size = set(game.abr), 0
            while size < (size := len(reached)):
                for (_, line), best in zip(game.lines, game.replies, strict=True):
                    reached.update(within.intersection(line) if reached.intersection(best) else ())
            return game.abr <= beyond and starts <= reached

        falls = settles(on.gf, columns(end + 1, inf), columns(start, inf), columns(first + reach, inf))
        climbs = settles(on.g, columns(0, start - 1), columns(0, end), columns(0, last - reach))
        return (
            falls and (climbs or not self.climbs) and on.welfare(max, frozenset(columns(0, end))) == max(on.w)
        )


# Prices of anarchy

OPTIMAL_RULE = "that the game's utility rule is the optimal one"


def each_resource(
    kinds: list[tuple[Table, Table]], sign: int, ratio: Fraction, multipliers: Table, unseen: list[int]
) -> None:
    """Require w(|E|) >= ratio w(|O|) + the sum of multiplier ([i in E] - [i in O]) f(the load that i sees).

    E and O are any sets of agents, and with costs it is <=. `unseen` has the bits of those hidden from each.
    Of all O of one size, the worst holds those whose terms are least. And if two agents can trade places,
    it only matters how many of them are in E.
    """
    agents, teams = range(len(unseen)), list[list[int]]()

    def can_trade(i: int, j: int) -> bool:
        place = {i: j, j: i}
        moved = (
            unseen[place.get(a, a)] >> place.get(b, b) & 1 == unseen[a] >> b & 1
            for a in agents
            for b in (agents if a in place else place)
        )
        return multipliers[i] == multipliers[j] and all(moved)

    for i in agents:
        if team := next((team for team in teams if can_trade(i, team[0])), None):
            team.append(i)
        else:
            teams.append([i])
    require(
        len(agents) * len(kinds) * prod(len(team) + 1 for team in teams) <= 10**7, "there are too many cases"
    )
    others = [~(unseen[i] | 1 << i) for i in agents]
    for w, f in kinds:
        scaled = whole(
            *(
                [sign * y * x for x in row]
                for y, row in [(Fraction(1), w), (ratio, w), *((y, f) for y in multipliers)]
            )
        )
        value, bound, *terms = scaled
        for parts in product(*(list(accumulate((1 << i for i in team), initial=0)) for team in teams)):
            users = sum(parts)
            own = [terms[i][(users & others[i]).bit_count() + 1] for i in agents]
            room = value[users.bit_count()] - sum(own[i] for i in agents if users >> i & 1)
            require(
                all(map(operator.ge, accumulate(sorted(own), initial=room), bound)),
                "the multipliers do not prove the bound",
            )


def by_steps(
    game: SetFunction, shared: bool, ratio: Fraction, certificate: Any, hidden: dict[int, Shape]
) -> None:
    """Take the inequality's sides apart, and the steps away. What is left must be plainly at least 0."""
    stay, agents = (0,) * len(game.shape), range(len(game.shape))
    terms: list[Any] = [(1, None, game.played(stay)), (-ratio, None, game.played((1,) * len(stay)))]
    for i, y in zip(agents, map(number, certificate["multipliers"]), strict=True):
        moved = tuple(int(j == i) for j in agents)
        terms += (-y, i, game.played(stay, hidden.get(i, ()))), (y, i, game.played(moved, hidden.get(i, ())))
    left = game.form(shared, *terms)
    for *step, y in certificate["steps"]:
        require(number(y) >= 0, "a multiplier is negative")
        left.subtract({key: number(y) * x for key, x in game.granted(shared, *step).items()})
    require(
        all(x >= 0 for key, x in left.items() if key != (None, 0)), "the multipliers do not prove the bound"
    )


def under_every_rule(resources: Any, w: Table, ratio: Fraction | None) -> None:
    """Each row counts a resource's users only in the equilibrium, in both profiles, and only in the optimum.

    Let the agents take these parts in turn. Then each has as much value at each load in her two actions.
    """
    gains: dict[int, Fraction] = defaultdict(Fraction)
    equilibrium = optimum = Fraction(0)
    for leaving, both, joining, amount in resources:
        value = number(amount)
        require(
            min(leaving, both, joining, value) >= 0 and leaving + both + joining < len(w),
            "a resource has too many users",
        )
        gains[leaving + both] -= value * leaving
        gains[leaving + both + 1] += value * joining
        equilibrium, optimum = equilibrium + value * w[leaving + both], optimum + value * w[joining + both]
    met = (equilibrium or optimum) and (equilibrium / optimum if optimum else None) == ratio
    require(met and not any(gains.values()), "the game for every rule is no equilibrium, or not as bad")


def verify_certificate(finding: Any) -> list[str]:
    """The multipliers bound the price in every game with these agents, and the finding's game meets it."""
    subject, scope, certificate, sign = (
        finding["subject"],
        finding["scope"],
        finding["certificate"],
        sign_of(finding["scope"]),
    )
    agents, game, asked = scope["players"], structure(finding["game"]), subject["objective"]
    hidden = dict(links(scope["hide"], agents))
    require(
        asked == {"text": "poa(Gf)" if hidden else asked["text"]}
        and asked["text"] in ("poa(G)", "poa(Gf)")
        and subject["maximize"] is (sign < 0),
        "a certificate is about the worst price of anarchy",
    )
    plain = (
        "failure" not in scope
        and not subject["assume"]
        and scope["epsilon"] is None
        and (scope["evaluator"] == "absent" or not hidden)
    )
    require(plain, "a certificate has no condition, and takes hidden agents to be absent")
    if game is None or game.shape != (2,) * agents or not game.belongs(scope):
        raise Rejected("the game is outside the scope")
    if "welfare" in finding["game"]:
        tables = (table(x, game.shape) for x in (finding["game"]["welfare"], *finding["game"]["utilities"]))
        require(list(tables) == tables_of(game), "the tables are not those of the structure")
    stay = (0,) * agents
    for i in range(agents):
        here, there = (
            game.at(a, i, hidden.get(i, ())) for a in (stay, tuple(int(j == i) for j in range(agents)))
        )
        require(sign * here >= sign * there, f"Player {i + 1} gains by leaving the equilibrium")
    equilibrium, optimum = game.at(stay), game.at((1,) * agents)
    require(optimum or (equilibrium and sign < 0), "W is 0 in the optimum")
    ratio = equilibrium / optimum if optimum else None
    compare("value", finding["value"], text(ratio))
    multipliers = list(map(number, certificate["multipliers"]))
    require(
        len(multipliers) == agents * (ratio is not None) and all(y >= 0 for y in multipliers),
        "each agent needs a multiplier of 0 or more",
    )
    if isinstance(game, SetFunction):
        assert ratio is not None
        by_steps(game, scope["utility"] == ["valid"], ratio, certificate, hidden)
        return []
    kinds = game.class_kinds(scope)
    require(
        not certificate["steps"] and all(kind in game.kinds for kind in kinds),
        "the certificate is for another class",
    )
    if ratio is not None:
        each_resource(
            kinds, sign, ratio, multipliers, [sum(1 << j for j in hidden.get(i, ())) for i in range(agents)]
        )
    if rule := certificate["every_rule"]:
        require(not hidden, "the game for every rule has no links")
        under_every_rule(rule["resources"], kinds[rule["basis"]][0], ratio)
    return [OPTIMAL_RULE] * (scope["utility"] == ["optimal"] and not rule)


# Findings


def compare(place: str, recorded: Any, derived: Any) -> None:
    if isinstance(derived, dict):
        for key in derived:
            compare(f"{place}.{key}", recorded[key], derived[key])
    elif recorded != derived:
        raise Rejected(f"{place}: expected {json.dumps(recorded):.200}, actual {json.dumps(derived):.200}")


def sense(subject: Any) -> tuple[int, str, str]:
    """The sign that turns the objective into one to minimise, and the keys of its bound and its extreme."""
    return (-1, "upper_bound", "supremum") if subject.get("maximize") else (1, "lower_bound", "infimum")


def consistent(subject: Any, bounds: Any) -> None:
    sign, *keys = sense(subject)
    low, extreme = (None if bounds[key] is None else sign * number(bounds[key]) for key in keys)
    require(extreme is not None or bounds["attained"] is None, f"attained is given without an {keys[1]}")
    require(extreme is None or (low is not None and low <= extreme), f"the {keys[1]} passes its {keys[0]}")


def verify_proof(finding: Any) -> list[str]:
    """A proof is about all games, so without a solver only its parts can be held against each other."""
    scope, shows, about_claim = finding["scope"], finding["shows"], "claim" in finding["subject"]
    _, bound, extreme = sense(finding["subject"])
    if scope["class"] not in STRUCTURED:
        class_test(scope["class"])
    require(scope["shapes"] and all(x in scope["shapes"] for x in shows["vacuous_on"]), "the shapes disagree")
    require(about_claim or len(scope["shapes"]) == 1, "a bound is about one shape")
    bounded = not about_claim and not shows["vacuous_on"]
    require(bounded == (shows[bound] is not None), f"the {bound} is missing or out of place")
    consistent(finding["subject"], shows)
    require(
        (shows[extreme] is None) == (finding["game"] is None), f"the {extreme}, and nothing else, has a game"
    )
    if shows[extreme] is not None:
        require(number(shows[extreme]) == number(shows[bound]), f"the {extreme} is not the bound")
        require(shows["strict"] == (shows["attained"] is False), "strict and attained disagree")
    return ["the proof, which was not repeated"]


def verify_construction(finding: Any) -> list[str]:
    subject, scope, shows, unchecked = finding["subject"], finding["scope"], finding["shows"], []
    require(
        scope["hide"] == "1:2"
        and not (subject.get("assume") or {"coupling", "rule", "failure"} & scope.keys()),
        "a ladder has the link 1:2 and no assumption",
    )
    ladder = Ladder(
        finding["ladder"], scope["class"], scope["evaluator"], subject["measure"], subject["concept"]
    )
    compare("shows.loss_per_action", shows["loss_per_action"], str(ladder.drop / len(ladder.block)))
    lengths, reference = shows["lengths"], shows["reference"]
    for repeats in lengths:
        require(repeats > 0 and ladder.works(repeats), f"the ladder fails with {repeats} repeat(s)")
    require(
        reference is None or ladder.stretches(reference), "the ladder does not stretch from its reference"
    )
    every = reference is not None and set(range(1, reference + 1)) <= set(lengths)
    compare("shows.every_length", shows["every_length"], every)
    head = {(ladder.shape(1), None, None)}
    for given in finding["instances"]:
        repeats, epsilon = given["repeats"], number(given["epsilon"])
        require(repeats > 0 and epsilon > 0, "an instance has no repeat, or no epsilon above 0")
        height = ladder.peak + repeats * ladder.drop
        lift = max(1 / epsilon - height, 0)
        derived = {"shape": list(ladder.shape(repeats)), "value": str((ladder.rest + lift) / (height + lift))}
        compare("instance", given, derived)
        head.add((tuple(given["shape"]), given["epsilon"], given["value"]))
        if repeats not in lengths and (reference is None or repeats < reference):
            unchecked.append(f"the game with {repeats} repeats")
    require(
        (tuple(scope["shape"]), scope["epsilon"], finding["value"]) in head, "the scope is not an instance's"
    )
    return unchecked


def verify_formula(finding: Any) -> list[str]:
    """The pieces must cover every epsilon once. Each game is judged at the one point that the file names."""
    subject, scope = finding["subject"], finding["scope"]
    sign, _, extreme = sense(subject)
    edge: tuple[Fraction | float, bool] = 0, True
    for piece in finding["pieces"]:
        low, high = number(piece["from"]), inf if piece["to"] is None else number(piece["to"])
        point = low == high and piece["includes_from"] and piece["includes_to"]
        require(
            (low, piece["includes_from"]) == edge and (low < high or point),
            "the pieces overlap or leave a gap",
        )
        require(piece["proved"] == (piece["proof"] is not None), "a proof is missing or out of place")
        require(piece["proved"] or piece["attained"] is None, "attained is given without a proof")
        require(
            (piece[extreme] is None) == (piece["game"] is None),
            f"the {extreme}, and nothing else, has a game",
        )
        edge = high, not piece["includes_to"]
        if (game := piece["game"]) is None:
            continue
        eps, delta = (number(piece["example"][key]) for key in ("epsilon", "delta"))
        at = partial(arithmetic, eps=eps, delta=delta)
        require(eps == low if point else low < eps < high, "the example lies outside its piece")
        require(all(0 < delta < at(limit) for limit in game["delta_below"]), "delta is out of its range")
        w, *u = (table(x, scope["shape"], at) for x in (game["welfare"], *game["utilities"]))
        on = Failure(scope, w, u, piece["example"]["potentials"], None, structure(game, at))
        member = min(w) >= 0 and max(w) == 1 and on.eps <= eps and on.belongs(scope)
        where = subject.get("assume") or {"text": "True"}
        require(member and Claim.of(on, where, bool), "a game is outside the scope")
        q, said = on.objective(subject), at(piece[extreme])
        compare("example.value", piece["example"]["value"], text(q))
        agrees = q is not None and sign * q >= sign * said and piece["attained"] in (None, q == said)
        require(
            agrees or not piece["proved"],
            f"at {eps} the game has the value {q}, against the {extreme} {said}",
        )
    require(edge[0] == inf, "the pieces stop short")
    return ["the proofs, which were not repeated, and each game at any but one epsilon and delta"]


def verify(finding: Any) -> list[str]:
    require(finding["format"] in FORMATS, f"the format {finding['format']!r} is unknown")
    kind, subject, scope, unchecked = finding["kind"], finding["subject"], finding["scope"], []
    others = {
        "proof": verify_proof,
        "construction": verify_construction,
        "formula": verify_formula,
        "certificate": verify_certificate,
    }
    if kind in others and finding["format"] != FORMATS[0]:
        return others[kind](finding)
    require(kind in ("objective", "counterexample", "witness", "game"), f"the kind {kind!r} is unknown")
    failure = Failure.read(finding)
    top = max(failure.w)
    require(min(failure.w) >= 0 and (top == 1 or (top == 0 and kind == "game")), "W is not normalised")
    require(failure.belongs(scope), f"the game is not in the class {scope['class']!r}")
    unchecked += [OPTIMAL_RULE] * (scope.get("utility") == ["optimal"])
    limit = scope["epsilon"]
    require(limit is None or failure.eps <= number(limit), f"eps is {failure.eps}, above the scope's {limit}")
    compare("record", finding["record"], failure.record())
    compare("certificates.sorted_dominance", finding["certificates"]["sorted_dominance"], failure.dominance)
    if scope["evaluator"].startswith("python:"):
        unchecked.append(f"that the proxy table is the work of {scope['evaluator']}")

    wanted = {"assume": True} if subject.get("assume") else {}
    if kind in ("counterexample", "witness"):
        wanted["claim"] = kind == "witness"
    for key, truth in wanted.items():
        if (source := subject[key]["text"]).startswith("python:"):
            unchecked.append(f"that {source} is {truth} on this game")
        else:
            compare(f"subject.{key}", truth, Claim.of(failure, subject[key], bool))

    value, (sign, *keys) = None, sense(subject)
    if kind == "objective" and (source := subject.get("objective", {"text": ""})["text"]).startswith(
        "python:"
    ):
        value = number(finding["value"])
        unchecked.append(f"that {source} is {value} on this game")
    elif kind == "objective":
        require((value := failure.objective(subject)) is not None, "the objective is undefined")
    compare("value", finding["value"], text(value))
    for key in keys:
        if (bound := finding["provenance"][key]) is not None:
            require(
                value is not None and sign * value >= sign * number(bound),
                f"the value passes its {key} {bound}",
            )
            unchecked.append(f"the solver's {key.replace('_', ' ')} {bound}, which is about all games")
    consistent(subject, how := finding["provenance"])
    if how["attained"] is not None:
        attains = value == number(how[keys[1]])
        require(
            attains is how["attained"],
            f"the value {'attains an unattained' if attains else 'is not the attained'} {keys[1]}",
        )
    return unchecked


def check(finding: Any) -> list[str]:
    """Raise `Rejected` unless the finding is true. Return what in it could not be checked."""
    try:
        return verify(finding)
    except (ArithmeticError, AttributeError, LookupError, SyntaxError, TypeError, ValueError) as error:
        raise Rejected(f"malformed ({type(error).__name__}: {error!s:.200})") from None
    except (RecursionError, MemoryError):
        raise Rejected("malformed (nested too deeply)") from None


def main(paths: list[str]) -> int:
    if not paths:
        print("usage: python -I checker.py FINDING.json ...", file=sys.stderr)
        return 2
    status = 0
    for path in paths:
        try:
            finding = json.loads(Path(path).read_bytes())
            unchecked = check(finding)
            lines = [f"{path}: accepted" + (", in part" if unchecked else "")]
            lines += [f"  {key}: {json.dumps(finding[key])}" for key in SHOWN if key in finding]
            lines += [f"  not checked: {note}" for note in unchecked]
        except (Rejected, OSError, ValueError, RecursionError) as error:
            lines, status = [f"{path}: REJECTED: {error}"], 1
        # Text from a file must not steer the terminal.
        print(*(re.sub(r"[^ -~]", lambda m: ascii(m[0])[1:-1], line) for line in lines), sep="\n")
    return status


if __name__ == "__main__":
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    sys.exit(main(sys.argv[1:]))
