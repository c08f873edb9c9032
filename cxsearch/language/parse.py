"""Text to tree. Python's parser supplies the syntax; only what is listed here gets through."""

import ast
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple, NoReturn, TypeVar

from cxsearch.concepts.concept import Concept
from cxsearch.concepts.impaired import NO_EVALUATOR, needs_permanent
from cxsearch.concepts.long_run import LongRun
from cxsearch.concepts.registry import CONCEPTS
from cxsearch.dynamics.failures import Outage, parse_outage
from cxsearch.dynamics.rules import PAPER, Dynamics, Rule, parse_rule
from cxsearch.errors import InputError, LimitError, brief, unknown
from cxsearch.games import exact
from cxsearch.games.evaluators import Family, parse_evaluator
from cxsearch.games.evaluators.single import Single
from cxsearch.games.invariance import Invariance
from cxsearch.games.links import parse_hide
from cxsearch.games.shapes import MAX_PLAYERS
from cxsearch.language import schemas as s
from cxsearch.language import tree as t
from cxsearch.language.tree import Op
from cxsearch.language.vocabulary import FUNCTIONS, KINDS, NAMES, OVER_GENERATORS, Function, LinksText
from cxsearch.source import MAX_CHARACTERS, MAX_LEVELS, TOO_DEEP, Place, Source, plain

T = TypeVar("T", bound=t.Node)

_ARITHMETIC = {ast.Add: Op.ADD, ast.Sub: Op.SUB, ast.Mult: Op.MUL, ast.Div: Op.DIV}
_COMBINATIONS = {ast.BitAnd: Op.MEET, ast.BitOr: Op.JOIN, ast.Sub: Op.SUB}
_ORDERS = {ast.Lt: Op.LT, ast.LtE: Op.LE, ast.Eq: Op.EQ, ast.NotEq: Op.EQ, ast.Gt: Op.LT, ast.GtE: Op.LE}
_HEAD = re.compile(r" ?((?!\d)\w+) ?(?:\(( ?(?!\d)\w+ ?(?:, ?(?!\d)\w+ ?)*)\))? ?", re.ASCII)
_QUOTED: dict[type, Callable[[str], object]] = {
    Single: parse_evaluator,
    LinksText: parse_hide,
    Rule: parse_rule,
    Outage: parse_outage,
}
_ZERO, _ONE = t.Constant(Fraction(0)), t.Constant(Fraction(1))


def parse(
    text: str,
    let: Mapping[str, str] | None = None,
    kind: type[T] = t.Test,  # type: ignore[assignment]
    role: str = "claim",
    dynamics: Dynamics = PAPER,
) -> T:
    """The tree of `text`, with the names in `let` standing for their own expressions.

    Where the text names no rule or no kind of failure, the tree has that of `dynamics`.
    """
    tree = _Reader(Source(plain(text), role), _Whole(_definitions(let or {}), dynamics)).read(kind, 0)
    _check_failures(tree, None)
    return tree


def _check_failures(node: t.Node, outer: Place | None) -> None:
    """Where links come and go, only abr and ss are defined. `outer` is the nearest text of the user."""
    place = node.place or outer
    games = [side.states.game for side in node.sides] if isinstance(node, t.Quotient) else node.children  # type: ignore[attr-defined]
    for game in (
        game for game in games if isinstance(game, t.Reduced) and game.outage is not Outage.PERMANENT
    ):
        assert place is not None
        if game.evaluator and not game.outage.uses_proxies:
            raise (game.place or place).error(NO_EVALUATOR)
        if not isinstance(getattr(node, "concept", None), LongRun):
            raise place.error(needs_permanent(brief(place.text), game.outage))
    for child in node.children:
        _check_failures(child, place)


def _definitions(let: Mapping[str, str]) -> dict[str, Function]:
    definitions = {}
    for head, text in let.items():
        if not (match := _HEAD.fullmatch(" ".join(str(head).split()))):
            raise InputError(f"let: {brief(head)} is not a name; write it like k or gain(i, a, b)")
        name, parameters = match[1], re.findall(r"\w+", match[2] or "")
        if name in definitions or len(set(parameters)) < len(parameters):
            raise InputError(f"let: {brief(head)} repeats a name")
        definitions[name] = Function(dict.fromkeys(parameters, t.Node), text)
    return definitions


@dataclass
class _Whole:
    """What the readers of one claim and of its definitions share."""

    let: dict[str, Function]
    dynamics: Dynamics
    length: int = 0
    """With each use of a name written out, so that a chain of `let`s cannot grow without bound."""
    deepest: int = 0
    variables: int = 0

    def count(self, length: int, level: int) -> None:
        self.length, self.deepest = self.length + length, max(self.deepest, level)
        if self.length > MAX_CHARACTERS:
            raise LimitError(
                f"with its let names written out, the claim passes {MAX_CHARACTERS:,} characters"
            )
        if level >= MAX_LEVELS:
            raise LimitError(TOO_DEEP)


class _Bound(NamedTuple):
    """A variable, or an argument with what each use of it adds to the claim."""

    term: Any
    length: int = 0
    levels: int = 0


@dataclass(frozen=True)
class _Reader:
    source: Source
    whole: _Whole
    scope: Mapping[str, _Bound] = field(default_factory=dict)
    inside: tuple[str, ...] = ()
    """The `let` names that are being written out."""
    built_in: Invariance | None = None
    """Within a built-in function's text, its invariance. That text sees no `let`, and users never see it."""

    def read(self, kind: type[T], level: int) -> T:
        self.whole.count(len(self.source.text), level)
        return self.term(self.source.syntax(), kind, level)

    def fail(self, node: ast.expr, message: str) -> NoReturn:
        raise self.source.at(node).error(message)

    def term(self, node: ast.expr, kind: type[T], level: int) -> T:
        self.whole.count(0, level)
        if isinstance(node, ast.Name) and (bound := self.scope.get(node.id)):
            self.whole.count(bound.length, level + bound.levels)
            return self.expect(node, bound.term, kind)
        term = self.build(node, level + 1)
        if self.built_in is None:
            return self.expect(node, replace(term, place=self.source.at(node)), kind)
        return self.expect(node, replace(term, granted=term.granted | self.built_in), kind)

    def expect(self, node: ast.expr, term: t.Node, kind: type[T]) -> T:
        if kind is s.RangeTerm and isinstance(term, s.Spelled):
            term = replace(term.actions, place=term.place)
        if kind is t.SetTerm and term == s.Numbers(()):
            term = s.Listed((), place=term.place)
        if not isinstance(term, kind):
            found = next(name for base, name in KINDS.items() if isinstance(term, base))
            text = self.source.at(node).text
            hint = "; to say that it has members, write != {}" * (
                kind is t.Test and isinstance(term, t.SetTerm)
            )
            self.fail(node, f"expected {KINDS[kind]}, but {brief(text)} is {found}{hint}")
        return term

    def build(self, node: ast.expr, level: int) -> t.Node:
        def read(part: ast.expr, kind: type[T]) -> T:
            return self.term(part, kind, level)

        match node:
            case ast.Constant(bool(value)):
                return t.TRUE if value else t.Not(t.TRUE)
            case ast.Constant(int() | float()):
                return t.Constant(exact.rational(self.source.at(node).text.replace("_", "")))
            case ast.Name(name):
                return self.name(node, name, level)
            case ast.UnaryOp(ast.Not(), operand):
                return t.Not(read(operand, t.Test))
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                op = Op.SUB if isinstance(sign, ast.USub) else Op.ADD
                return t.Arithmetic(op, _ZERO, read(operand, t.NumberTerm))
            case ast.BoolOp(connective, values):
                tests = tuple(read(value, t.Test) for value in values)
                return t.All(tests) if isinstance(connective, ast.And) else t.AnyOf(tests)
            case ast.BinOp():
                return self.binary(node, level)
            case ast.Compare():
                return self.comparison(node, level)
            case ast.IfExp(test, then, otherwise):
                return t.Choice(read(test, t.Test), read(then, t.NumberTerm), read(otherwise, t.NumberTerm))
            case ast.Tuple(parts):
                return s.Spelled(s.Numbers(tuple(read(x, t.NumberTerm) for x in parts)))
            case ast.Set(parts) | ast.List(parts):
                return self.listing(parts, isinstance(node, ast.Set), level)
            case ast.Dict([], []):
                return s.Numbers(())
            case ast.SetComp():
                return s.Collected(self.generator(node, t.ProfileTerm, level))
            case ast.Subscript(ast.Name("W"), index) if self.is_built_in("W"):
                return t.WelfareAt(read(index, t.ProfileTerm))
            case ast.Subscript(ast.Name("U")) if self.is_built_in("U"):
                self.fail(node, "player i's utility at the profile a is written U(i, a)")
            case ast.Subscript(profile, index):
                return s.Action(read(profile, t.ProfileTerm), self.player(index, level))
            case ast.Call(ast.Name(name)):
                return self.call(node, name, level)
            case ast.GeneratorExp() | ast.ListComp():
                self.fail(node, f"this goes inside {', '.join(OVER_GENERATORS)}; a set is written in braces")
        self.fail(node, f"{brief(self.source.at(node).text)} is outside the claim language")

    def defined(self, name: str) -> Function | None:
        """The user's own meaning of the name. Within that meaning, a built-in name has its usual one."""
        shadowed = name in NAMES or name in FUNCTIONS or name in OVER_GENERATORS
        hidden = self.built_in is not None or (shadowed and name in self.inside[-1:])
        return None if hidden else self.whole.let.get(name)

    def is_built_in(self, name: str) -> bool:
        return name not in self.scope and not self.defined(name)

    def name(self, node: ast.expr, name: str, level: int) -> t.Node:
        own = self.defined(name)
        if own and not own.parameters:
            return self.applied(node, name, own, [], level)
        if own or (name not in NAMES and (name in FUNCTIONS or name in OVER_GENERATORS)):
            self.fail(node, f"{name} is a function; write {name}(...)")
        if name not in NAMES:
            self.fail(node, _unknown("name", name, [*NAMES, *self.whole.let, *self.scope]))
        return t.Reduced(outage=self.whole.dynamics.outage) if name == "Gf" else NAMES[name]

    def player(self, node: ast.expr, level: int) -> t.NumberTerm:
        player = self.term(node, t.NumberTerm, level)
        if isinstance(player, t.Constant) and player.value not in range(1, MAX_PLAYERS + 1):
            self.fail(
                node, f"a player is a whole number, counted from 1, and there are {MAX_PLAYERS} at most"
            )
        return player

    def listing(self, parts: list[ast.expr], distinct: bool, level: int) -> t.Node:
        """Profiles or numbers, written out."""
        terms: list[Any] = [self.term(x, t.Node, level) for x in parts]
        kind = t.ProfileTerm if terms and isinstance(terms[0], t.ProfileTerm) else t.NumberTerm
        terms = [self.expect(x, term, kind) for x, term in zip(parts, terms, strict=True)]
        if kind is t.ProfileTerm:
            return s.Listed(tuple(terms))
        return (
            s.RangeCombine(Op.JOIN, s.Numbers(tuple(terms)), s.Numbers(()))
            if distinct
            else s.Numbers(tuple(terms))
        )

    def binary(self, node: ast.BinOp, level: int) -> t.Node:
        left, op = self.term(node.left, t.Node, level), type(node.op)
        if op in _COMBINATIONS and isinstance(left, s.RangeTerm):
            return s.RangeCombine(_COMBINATIONS[op], left, self.term(node.right, s.RangeTerm, level))
        if op in _COMBINATIONS and (isinstance(left, t.SetTerm) or op not in _ARITHMETIC):
            states = self.expect(node.left, left, t.SetTerm)
            return t.Combine(_COMBINATIONS[op], states, self.term(node.right, t.SetTerm, level))
        if op not in (*_ARITHMETIC, ast.Pow):
            self.fail(node, "the operators are + - * / on numbers, ** for a power, and & | - on sets")
        numbers = self.expect(node.left, left, t.NumberTerm), self.term(node.right, t.NumberTerm, level)
        return s.Power(*numbers) if op is ast.Pow else t.Arithmetic(_ARITHMETIC[op], *numbers)

    def comparison(self, node: ast.Compare, level: int) -> t.Node:
        sides = [(x, self.term(x, t.Node, level)) for x in (node.left, *node.comparators)]
        tests = []
        for order, ((left_node, left), (right_node, right)) in zip(node.ops, pairwise(sides), strict=True):
            kind = next((k for k in (t.SetTerm, t.ProfileTerm, t.Test) if isinstance(left, k)), t.NumberTerm)
            a: Any = self.expect(left_node, left, kind)
            test: t.Test
            if isinstance(order, ast.In | ast.NotIn) and kind is t.NumberTerm:
                test = s.InRange(a, self.expect(right_node, right, s.RangeTerm))
            elif isinstance(order, ast.In | ast.NotIn):
                test = t.Contains(
                    self.expect(left_node, a, t.ProfileTerm), self.expect(right_node, right, t.SetTerm)
                )
            elif type(order) not in _ORDERS:
                self.fail(node, "the comparisons are < <= == != >= > and in")
            elif kind in (t.ProfileTerm, t.Test):
                if _ORDERS[type(order)] is not Op.EQ:
                    self.fail(node, "profiles and tests are compared with == and != only")
                same: Callable[..., t.Test] = t.Iff if kind is t.Test else s.SameProfile
                test = same(a, self.expect(right_node, right, kind))
            else:
                pair: list[Any] = [a, self.expect(right_node, right, kind)]
                ordered = pair[::-1] if isinstance(order, ast.Gt | ast.GtE) else pair
                test = (t.Include if kind is t.SetTerm else t.Compare)(_ORDERS[type(order)], *ordered)
            tests.append(t.Not(test) if isinstance(order, ast.NotEq | ast.NotIn) else test)
        return tests[0] if len(tests) == 1 else t.All(tuple(tests))

    def domain(self, node: ast.expr, level: int) -> t.Node:
        """After `in`, the name of a count stands for the things that it counts."""
        domain = self.term(node, t.Node, level)
        match node:
            case ast.Name("players" | "profiles" as name) if self.is_built_in(name):
                return NAMES["N" if name == "players" else "A"]
            case ast.Call(ast.Name("actions")) if self.is_built_in("actions") and isinstance(
                domain, s.Actions
            ):
                return s.Range(_ZERO, domain)
        return domain

    def generator(
        self, node: ast.GeneratorExp | ast.ListComp | ast.SetComp, kind: type[t.Node], level: int
    ) -> s.Generator:
        reader, clauses = self, list[s.For | t.Test]()
        for clause in node.generators:
            level += 1
            if not isinstance(target := clause.target, ast.Name) or clause.is_async:
                self.fail(target, "each `for` takes one name, as in: for a in A for b in A")
            domain = reader.domain(clause.iter, level)
            self.whole.variables += 1
            variable: s.Variable
            if isinstance(domain, s.RangeTerm | s.Spelled):
                variable = s.NumberVariable(self.whole.variables, place=self.source.at(target))
                clauses.append(s.For(variable, reader.expect(clause.iter, domain, s.RangeTerm)))
            else:
                variable = s.ProfileVariable(self.whole.variables, place=self.source.at(target))
                clauses.append(s.For(variable, reader.expect(clause.iter, domain, t.SetTerm)))
            reader = replace(reader, scope={**reader.scope, target.id: _Bound(variable)})
            clauses += [reader.term(test, t.Test, level) for test in clause.ifs]
        return s.Generator(tuple(clauses), reader.term(node.elt, kind, level))

    def call(self, node: ast.Call, name: str, level: int) -> t.Node:
        own, arguments = self.defined(name), node.args
        if name in self.scope or (own and not own.parameters):
            self.fail(
                node.func, f"{name} takes no arguments here, since a let or a for has given it a meaning"
            )
        if not own and name in OVER_GENERATORS:
            return self.over_generator(node, name, level)
        if not own and name not in FUNCTIONS:
            self.fail(node.func, _unknown("function", name, [*FUNCTIONS, *OVER_GENERATORS, *self.whole.let]))
        if not own and name == "W" and len(arguments) > 1:
            ends = {"col_offset": arguments[0].col_offset, "end_col_offset": arguments[-1].end_col_offset}
            arguments = [ast.Tuple(arguments, **ends)]  # type: ignore[arg-type]
        readings, errors = [own] if own else FUNCTIONS[name], []
        for function in readings:
            given = dict(zip(function.parameters, arguments, strict=False))
            names = [*given, *(word.arg for word in node.keywords)]
            given |= {str(word.arg): word.value for word in node.keywords}
            if len(given) < max(len(names), len(arguments)) or {*given, *function.defaults} != {
                *function.parameters
            }:
                continue
            try:
                bound = [
                    self.argument(given[key], key, kind, level)
                    if key in given
                    else _Bound(function.defaults[key])
                    for key, kind in function.parameters.items()
                ]
            except LimitError:
                raise
            except InputError as error:
                errors.append(error)
                continue
            return self.applied(node, name, function, bound, level)
        if errors:
            raise errors[0]
        usages = (f"{name}({', '.join(function.parameters)})" for function in readings)
        self.fail(node, f"the arguments do not fit {' or '.join(usages)}")

    def argument(self, node: ast.expr, parameter: str, kind: type, level: int) -> _Bound:
        if kind is Concept:
            if (name := self.source.at(node).text.strip("'\"")) not in CONCEPTS:
                self.fail(node, unknown("concept", name, CONCEPTS))
            return _Bound(CONCEPTS[name])
        if kind in _QUOTED:
            return _Bound(self.quoted(node, kind))
        whole = self.whole
        length, deepest, whole.deepest = whole.length, whole.deepest, level
        term = (
            self.player(node, level)
            if (parameter, kind) == ("i", t.NumberTerm)
            else self.term(node, kind, level)
        )
        bound = _Bound(term, whole.length - length + len(self.source.at(node).text), whole.deepest - level)
        whole.deepest = max(deepest, whole.deepest)
        return bound

    def quoted(self, node: ast.expr, kind: type) -> object:
        if not (isinstance(node, ast.Constant) and isinstance(node.value, str)):
            self.fail(
                node,
                'an evaluator, links, a rule and a failure go in quotes, as in reduced("min", "1:2,3:2")',
            )
        try:
            value = _QUOTED[kind](node.value)
        except InputError as error:
            self.fail(node, str(error).partition("\n")[0])
        if isinstance(value, Family):
            self.fail(
                node, "reduced takes one evaluator; a family applies to Gf, through the evaluator option"
            )
        return value

    def applied(
        self, node: ast.expr, name: str, function: Function, arguments: list[_Bound], level: int
    ) -> t.Node:
        if not isinstance(function.meaning, str):
            own = [self.whole.dynamics] * function.reads_dynamics
            return function.meaning(*own, *(argument.term for argument in arguments))
        scope = dict(zip(function.parameters, arguments, strict=True))
        source = Source(plain(function.meaning), f"let {name}")
        if function is not self.whole.let.get(name):
            return _Reader(source, self.whole, scope, (), function.invariance).read(t.Node, level)
        if name in self.inside:
            self.fail(node, f"{name} is defined in terms of itself")
        return _Reader(source, self.whole, scope, (*self.inside, name)).read(t.Node, level)

    def over_generator(self, node: ast.Call, name: str, level: int) -> t.Node:
        extreme, words = name in ("min", "max"), {word.arg: word.value for word in node.keywords}
        match node.args:
            case [_, _, *_] if extreme and not words:
                return t.Extreme(name == "max", tuple(self.term(x, t.NumberTerm, level) for x in node.args))
            case [ast.GeneratorExp() | ast.ListComp() as given] if words.keys() <= (
                {"default"} if extreme else set()
            ):
                pass
            case _:
                example = f"{name}({'W(a) > 0' if name in ('all', 'any') else 'W(a)'} for a in A)"
                more = ", or two numbers or more; for a set's welfare use best or worst" * extreme
                self.fail(node, f"{name} takes a generator, as in {example}{more}")
        if name in ("all", "any"):
            return s.Quantified(name == "all", self.generator(given, t.Test, level))
        length, over = self.whole.length, self.generator(given, t.Node, level)
        # As in Python, a sum of tests counts those that are true.
        counting = isinstance(over.body, t.Test) and name in ("sum", "mean")
        body = t.Choice(over.body, _ONE, _ZERO) if counting else over.body  # type: ignore[arg-type]
        over = replace(over, body=self.expect(given.elt, body, t.NumberTerm))
        if name == "tuple":
            return s.Spelled(s.Generated(over))
        if name in ("mean", "argmax", "argmin"):
            # These hold the generator twice.
            self.whole.count(self.whole.length - length + len(self.source.at(given).text), level)
        if name in ("argmax", "argmin"):
            return self.arg_extreme(node, s.Fold(name.removeprefix("arg")), over)
        if name == "mean":
            return t.Arithmetic(
                Op.DIV, s.Folded(s.Fold.SUM, over), s.Folded(s.Fold.SUM, replace(over, body=_ONE))
            )
        return s.Folded(
            s.Fold(name), over, self.term(words["default"], t.NumberTerm, level) if words else None
        )

    def arg_extreme(self, node: ast.Call, fold: s.Fold, over: s.Generator) -> t.SetTerm:
        match [clause for clause in over.clauses if isinstance(clause, s.For)], over.body:
            case [s.For(s.ProfileVariable() as a)], t.NumberTerm() as body:
                return s.Collected(
                    s.Generator((*over.clauses, t.Compare(Op.EQ, body, s.Folded(fold, over))), a)
                )
        self.fail(
            node, f"arg{fold.value} takes one `for`, over profiles, as in arg{fold.value}(W(a) for a in A)"
        )


def _unknown(what: str, name: str, known: list[str]) -> str:
    if indexed := re.fullmatch(r"[Uu]_?(\d+|i)?", name):
        return f"unknown {what} {name!r}; a utility is written U({indexed[1] or 'i'}, a)"
    if len(name) > 1 and (cased := [x for x in known if x.lower() == name.lower()]):
        return f"unknown {what} {name!r}; did you mean {cased[0]!r}?"
    if what == "name" and len(name) == 1:
        return f"unknown name {name!r}; bind it with `for {name} in ...`, or with let"
    return unknown(what, name, known)
