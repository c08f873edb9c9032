"""A claim's value on a game, from its text."""

import ast
import operator
import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cache, lru_cache, partial
from itertools import chain, pairwise
from math import prod
from typing import Any, NamedTuple

from cxsearch.checker.definitions import CONCEPTS, solutions
from cxsearch.checker.dynamics import Impaired, process_of
from cxsearch.checker.evaluators import OF_SORTED, spelled
from cxsearch.checker.failure import Failure
from cxsearch.checker.games import Game
from cxsearch.checker.graphs import line_through
from cxsearch.checker.operators import COLLECTIONS, OPERATORS, connect, negated, strictly, typed
from cxsearch.checker.reading import Rejected, States, integer, number, require, syntax, table

OVER_GENERATORS = ("all", "any", "sum", "mean", "min", "max", "argmin", "argmax", "tuple")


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


def certified(failure: Failure, potentials: Any) -> Failure:
    """The same, with the stochastic potentials verified. Until then, asking for stable states is rejected."""
    for name, potential in potentials.items():
        if under := re.fullmatch(r"ss\((.*), rule='(\w+)'\)", name):
            process_of(Claim.of(failure, {"text": under[1]}, Game | Impaired), under[2]).certify(
                potential, name
            )
        else:
            Claim.of(failure, {"text": name}, Game).certify(table(potential, failure.shape), name)
    return failure


def objective(failure: Failure, subject: Any) -> Fraction | None:
    if "objective" not in subject:
        return failure.quality(
            subject["measure"].replace("-", "_"), subject["concept"], failure.gf, bound=True
        )
    value: Fraction | None = Claim.of(failure, subject["objective"], Fraction)
    return value
