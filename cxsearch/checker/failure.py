"""A game of a finding with its failure: ε, the reduced game and Q."""

import operator
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any

from cxsearch.checker.definitions import CONCEPTS, ENVELOPES, class_test, sign_of, solutions
from cxsearch.checker.dynamics import FAILURES, RULES, Impaired
from cxsearch.checker.evaluators import FAMILIES, evaluate, evaluator_name, spelled
from cxsearch.checker.games import Game
from cxsearch.checker.graphs import groups, spread
from cxsearch.checker.reading import Links, Rejected, States, Table, links, require, table, text
from cxsearch.checker.structures import STRUCTURED, Structure, structure, tables_of

RECORDED = ("pne", "abr", "ss")


class Failure:
    """The game G of a finding, its welfare W, and the reduced game Gf."""

    def __init__(
        self,
        scope: Any,
        w: Table,
        u: list[Table],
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
