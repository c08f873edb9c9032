"""A model as SMT-LIB text: what Z3 reads, what cvc5 reads again, and what a referee can keep."""

from collections.abc import Iterable
from fractions import Fraction

from cxsearch.solvers.linear import And, Atom, Flag, Lin, Rational
from cxsearch.solvers.model import Constraint, Maximum, Model, Product


def _number(value: Rational) -> str:
    size = f"{abs(value.numerator)}.0"
    if value.denominator != 1:
        size = f"(/ {size} {value.denominator}.0)"
    return f"(- {size})" if value < 0 else size


def term(lin: Lin) -> str:
    parts = [
        f"x{index}" if c == 1 else f"(* {_number(c)} x{index})" for index, c in sorted(lin.terms.items())
    ]
    if lin.constant or not parts:
        parts.append(_number(lin.constant))
    return f"(+ {' '.join(parts)})" if parts[1:] else parts[0]


def formula(constraint: Constraint) -> str:
    if isinstance(constraint, Flag):
        return f"x{constraint.index}" if constraint.positive else f"(not x{constraint.index})"
    if isinstance(constraint, Atom):
        # With the first coefficient 1, comparisons of the same two things share one row of the simplex.
        terms = constraint.lin.terms
        lead = terms[min(terms)]
        lin = constraint.lin * (lead if abs(lead) == 1 else 1 / Fraction(lead))
        sign = (">" if lead > 0 else "<") + ("" if constraint.strict else "=")
        return f"({sign} {term(Lin(0, lin.terms))} {_number(-lin.constant)})"
    if isinstance(constraint, bool):
        return str(constraint).lower()
    if isinstance(constraint, Maximum):
        return formula(constraint.formula())
    if isinstance(constraint, Product):
        return f"(= {term(constraint.target)} (* {term(constraint.left)} {term(constraint.right)}))"
    return f"({'and' if isinstance(constraint, And) else 'or'} {' '.join(map(formula, constraint.parts))})"


def declarations(model: Model, start: int = 0) -> str:
    sorts = enumerate(model.variables[start:], start)
    return "".join(f"(declare-const x{index} {'Real' if where else 'Bool'})\n" for index, where in sorts)


def assertions(model: Model, constraints: Iterable[Constraint]) -> str:
    lines = []
    for constraint in constraints:
        model.budget.check()
        lines.append(f"(assert {formula(constraint)})\n")
    return "".join(lines)


def script(model: Model, extra: Iterable[Constraint] = ()) -> str:
    """One whole query."""
    body = declarations(model) + assertions(model, [*model.constraints, *extra])
    return f"(set-logic {'QF_LRA' if model.linear else 'QF_NRA'})\n{body}(check-sat)\n"
