"""Text to tree. Python's parser supplies the syntax; only what is listed here gets through."""

import ast
import warnings
from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import accumulate, pairwise
from typing import Any, NoReturn, TypeVar

from cxsearch.concepts.concept import Concept
from cxsearch.concepts.quality import Measure
from cxsearch.concepts.registry import CONCEPTS
from cxsearch.errors import InputError, LimitError, brief, unknown
from cxsearch.games import exact
from cxsearch.games.evaluators import Weighted, parse_evaluator
from cxsearch.games.links import parse_hide
from cxsearch.language import tree as t
from cxsearch.language.tree import Op

MAX_CHARACTERS = 10_000
MAX_LEVELS = 100
_TOO_DEEP = f"the claim is nested too deeply; the limit is {MAX_LEVELS} levels"

T = TypeVar("T", bound=t.Node)

_NAMES: dict[str, t.Node] = {
    "G": t.Nominal(),
    "Gf": t.Reduced(),
    "optima": t.Optima(),
    "eps": t.Eps(),
    "profiles": t.Profiles(),
    "players": t.Players(),
}
# Each function: the kinds of its arguments, and the node it builds.
_FUNCTIONS: dict[str, tuple[tuple[type, ...], Callable[..., t.Node]]] = {
    **{name: ((t.GameTerm,), partial(t.Solutions, concept)) for name, concept in CONCEPTS.items()},
    "len": ((t.SetTerm,), t.Size),
    "best": ((t.SetTerm,), lambda s: t.Welfare(True, s)),
    "worst": ((t.SetTerm,), lambda s: t.Welfare(False, s)),
    "q_minus": ((Concept,), partial(t.Quality, Measure.MINUS)),
    "q_plus": ((Concept,), partial(t.Quality, Measure.PLUS)),
    "mpd": ((t.GameTerm, t.GameTerm), t.Mpd),
    "abs": ((t.NumberTerm,), t.Abs),
    "weakly_acyclic": ((t.GameTerm,), t.WeaklyAcyclic),
    "best_reply_paths_end": ((t.GameTerm,), t.PathsEnd),
    "aligned": ((t.Reduced,), t.Aligned),
    "implies": ((t.Test, t.Test), lambda a, b: t.AnyOf((t.Not(a), b))),
}
_CALLABLE = (*_FUNCTIONS, "min", "max", "actions", "reduced")
_KINDS = {
    t.GameTerm: "a game",
    t.Reduced: "a reduced game",
    t.SetTerm: "a set",
    t.NumberTerm: "a number",
    t.Test: "a test (true or false)",
}
_ARITHMETIC = {ast.Add: Op.ADD, ast.Sub: Op.SUB, ast.Mult: Op.MUL, ast.Div: Op.DIV}
_COMBINATIONS = {ast.BitAnd: Op.MEET, ast.BitOr: Op.JOIN, ast.Sub: Op.SUB}
_ORDERS = {ast.Lt: Op.LT, ast.LtE: Op.LE, ast.Eq: Op.EQ, ast.NotEq: Op.EQ, ast.Gt: Op.LT, ast.GtE: Op.LE}
_PRINTED = str.maketrans({"≥": ">=", "≤": "<=", "≠": "!=", "−": "-", "·": "*", "×": "*", "ε": "eps"})


def plain(text: str) -> str:
    """A claim's text on one line, with the signs of a printed formula spelled in ASCII."""
    if len(text) > MAX_CHARACTERS:
        raise LimitError(f"the claim has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}")
    return " ".join(text.translate(_PRINTED).split())


def parse(text: str, let: Mapping[str, str] | None = None, kind: type[T] = t.Test) -> T:  # type: ignore[assignment]
    """The tree of `text`, with the names in `let` standing for their own expressions."""
    for name in let or {}:
        if not (name.isidentifier() and name.isascii()) or name in (*_NAMES, *_CALLABLE):
            raise InputError(f"let: {brief(name)} is taken or is not a name; choose another")
    return _Reader(text, let or {}, [0], ()).read(kind, 0)


class _Reader:
    def __init__(self, text: str, let: Mapping[str, str], length: list[int], inside: tuple[str, ...]) -> None:
        self.text, self.let, self.length, self.inside = plain(text), let, length, inside
        # Counting each use of a name keeps a chain of `let`s from growing without bound.
        length[0] += len(self.text)
        if length[0] > MAX_CHARACTERS:
            raise LimitError(
                f"with its let names written out, the claim passes {MAX_CHARACTERS:,} characters"
            )

    def read(self, kind: type[T], level: int) -> T:
        for column, character in enumerate(self.text):
            if character == "#" or not " " <= character <= "~":
                self.fail((column, column + 1), f"the character {character!r} has no meaning in a claim")
        # Brackets leave no trace in Python's tree, so their depth is counted here.
        if max(accumulate((c in "([{") - (c in ")]}") for c in self.text), default=0) > MAX_LEVELS:
            raise LimitError(_TOO_DEEP)
        try:
            with warnings.catch_warnings(action="ignore"):
                body = ast.parse(self.text, mode="eval").body
        except (RecursionError, MemoryError):
            raise LimitError(_TOO_DEEP) from None
        except SyntaxError as error:
            if "Exceeds the limit" in error.msg:
                raise LimitError(f"a number is too long; the limit is {exact.MAX_DIGITS:,} digits") from None
            column = error.offset - 1 if error.offset else len(self.text)
            hint = "; equality is written ==" if self.text[column : column + 1] == "=" else ""
            self.fail((column, column + 1), error.msg + hint if self.text else "the claim is empty")
        return self.term(body, kind, level)

    def fail(self, place: ast.expr | tuple[int, int], message: str) -> NoReturn:
        start, end = place if isinstance(place, tuple) else (place.col_offset, place.end_col_offset or 0)
        left = max(0, start - 50)
        marks = " " * (start - left) + "^" * max(1, min(end - start, 100 - start + left))
        where = f"let {self.inside[-1]}" if self.inside else "claim"
        raise InputError(
            f"{where}, column {start + 1}: {message}\n  {self.text[left : left + 100]}\n  {marks}"
        )

    def source(self, node: ast.expr) -> str:
        return self.text[node.col_offset : node.end_col_offset]

    def term(self, node: ast.expr, kind: type[T], level: int) -> T:
        if level >= MAX_LEVELS:
            raise LimitError(_TOO_DEEP)
        return self.expect(node, replace(self.build(node, level + 1), text=self.source(node)), kind)

    def expect(self, node: ast.expr, term: t.Node, kind: type[T]) -> T:
        if not isinstance(term, kind):
            found = next(name for base, name in _KINDS.items() if isinstance(term, base))
            self.fail(node, f"expected {_KINDS[kind]}, but {brief(term.text)} is {found}")
        return term

    def build(self, node: ast.expr, level: int) -> t.Node:
        match node:
            case ast.Constant(value=bool(value)):
                return t.TRUE if value else t.Not(t.TRUE)
            case ast.Constant(value=int() | float()):
                return t.Constant(exact.rational(self.source(node).replace("_", "")))
            case ast.Name(id=name):
                return self.name(node, name, level)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return t.Not(self.term(operand, t.Test, level))
            case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
                op = Op.SUB if isinstance(sign, ast.USub) else Op.ADD
                return t.Arithmetic(op, t.Constant(Fraction(0)), self.term(operand, t.NumberTerm, level))
            case ast.BoolOp(op=connective, values=values):
                tests = tuple(self.term(value, t.Test, level) for value in values)
                return t.All(tests) if isinstance(connective, ast.And) else t.AnyOf(tests)
            case ast.BinOp():
                return self.binary(node, level)
            case ast.Compare():
                return self.comparison(node, level)
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
                return self.call(node, name, arguments, level)
        self.fail(node, f"{brief(self.source(node))} is outside the claim language")

    def name(self, node: ast.expr, name: str, level: int) -> t.Node:
        if name in self.inside:
            self.fail(node, f"{name} is defined in terms of itself")
        if name in self.let:
            return _Reader(self.let[name], self.let, self.length, (*self.inside, name)).read(t.Node, level)
        if name in _CALLABLE:
            self.fail(node, f"{name} is a function; write {name}(...)")
        if name not in _NAMES:
            cased = [known for known in _NAMES if known.lower() == name.lower()]
            hint = f"unknown name {name!r}; did you mean {cased[0]!r}?" if cased else ""
            self.fail(node, hint or unknown("name", name, [*_NAMES, *self.let]))
        return _NAMES[name]

    def binary(self, node: ast.BinOp, level: int) -> t.Node:
        left, op = self.term(node.left, t.Node, level), type(node.op)
        if op in _COMBINATIONS and (isinstance(left, t.SetTerm) or op not in _ARITHMETIC):
            states = self.expect(node.left, left, t.SetTerm)
            return t.Combine(_COMBINATIONS[op], states, self.term(node.right, t.SetTerm, level))
        if op not in _ARITHMETIC:
            self.fail(node, "the operators are + - * / on numbers and & | - on sets")
        number = self.expect(node.left, left, t.NumberTerm)
        return t.Arithmetic(_ARITHMETIC[op], number, self.term(node.right, t.NumberTerm, level))

    def comparison(self, node: ast.Compare, level: int) -> t.Node:
        first = self.term(node.left, t.Node, level)
        kind = t.SetTerm if isinstance(first, t.SetTerm) else t.NumberTerm
        terms: list[Any] = [self.expect(node.left, first, kind)]
        terms += [self.term(other, kind, level) for other in node.comparators]
        tests = []
        for order, pair in zip(node.ops, pairwise(terms), strict=True):
            if type(order) not in _ORDERS:
                self.fail(node, "the comparisons are < <= == != >= >")
            sides = pair[::-1] if isinstance(order, ast.Gt | ast.GtE) else pair
            test: t.Test = (t.Include if kind is t.SetTerm else t.Compare)(_ORDERS[type(order)], *sides)
            tests.append(t.Not(test) if isinstance(order, ast.NotEq) else test)
        return tests[0] if len(tests) == 1 else t.All(tuple(tests))

    def call(self, node: ast.Call, name: str, arguments: list[ast.expr], level: int) -> t.Node:
        if name not in _CALLABLE:
            self.fail(node.func, unknown("function", name, _CALLABLE))
        if name in ("min", "max"):
            if len(arguments) < 2:
                self.fail(node, f"{name} takes two numbers or more; for a set use best or worst")
            return t.Extreme(name == "max", tuple(self.term(x, t.NumberTerm, level) for x in arguments))
        if name == "actions":
            match arguments:
                case [ast.Constant(value=int(player))] if 0 < player < 100 and player is not True:
                    return t.Actions(player)
            self.fail(node, "actions takes a player's number, counted from 1")
        if name == "reduced":
            return self.reduced(node, arguments)
        kinds, build = _FUNCTIONS[name]
        if len(arguments) != len(kinds):
            self.fail(node, f"{name} takes {len(kinds)} argument(s), not {len(arguments)}")
        pairs = zip(arguments, kinds, strict=True)
        return build(
            *(self.concept(x) if kind is Concept else self.term(x, kind, level) for x, kind in pairs)
        )

    def concept(self, node: ast.expr) -> Concept:
        name = self.source(node).strip("'\"")
        if name not in CONCEPTS:
            self.fail(node, unknown("concept", name, CONCEPTS))
        return CONCEPTS[name]

    def reduced(self, node: ast.Call, arguments: list[ast.expr]) -> t.Reduced:
        words = [x.value for x in arguments if isinstance(x, ast.Constant) and isinstance(x.value, str)]
        if len(words) != len(arguments) or len(words) not in (1, 2):
            self.fail(node, 'reduced takes an evaluator and links in quotes, as in reduced("min", "1:2,3:2")')
        try:
            evaluator, hide = parse_evaluator(words[0]), parse_hide(words[1]) if words[1:] else None
        except InputError as error:
            self.fail(node, str(error))
        if not isinstance(evaluator, Weighted):
            self.fail(
                node, "reduced takes one evaluator; a family applies to Gf, through the evaluator option"
            )
        return t.Reduced(evaluator, hide)
