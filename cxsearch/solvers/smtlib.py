"""A model as SMT-LIB text: what Z3 reads, what cvc5 reads again, and what a referee can keep."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import groupby

from cxsearch.solvers.linear import And, Atom, Flag, Lin, Rational
from cxsearch.solvers.model import Constraint, Maximum, Model, Product


def _number(value: Rational) -> str:
    size = f"{abs(value.numerator)}.0"
    if value.denominator != 1:
        size = f"(/ {size} {value.denominator}.0)"
    return f"(- {size})" if value < 0 else size


def term(lin: Lin, names: list[str]) -> str:
    parts = [names[k] if c == 1 else f"(* {_number(c)} {names[k]})" for k, c in sorted(lin.terms.items())]
    if lin.constant or not parts:
        parts.append(_number(lin.constant))
    return f"(+ {' '.join(parts)})" if parts[1:] else parts[0]


def formula(constraint: Constraint, names: list[str]) -> str:
    if isinstance(constraint, Flag):
        return names[constraint.index] if constraint.positive else f"(not {names[constraint.index]})"
    if isinstance(constraint, Atom):
        # With the first coefficient 1, comparisons of the same two things share one row of the simplex.
        terms = constraint.lin.terms
        lead = terms[min(terms)]
        lin = constraint.lin * (int(lead) if lead in (1, -1) else 1 / Fraction(lead))
        sign = (">" if lead > 0 else "<") + ("" if constraint.strict else "=")
        return f"({sign} {term(Lin(0, lin.terms), names)} {_number(-lin.constant)})"
    if isinstance(constraint, bool):
        return str(constraint).lower()
    if isinstance(constraint, Maximum):
        return formula(constraint.formula(), names)
    if isinstance(constraint, Product):
        target, left, right = (term(x, names) for x in (constraint.target, constraint.left, constraint.right))
        return f"(= {target} (* {left} {right}))"
    parts = " ".join([formula(part, names) for part in constraint.parts])
    return f"({'and' if isinstance(constraint, And) else 'or'} {parts})"


def declarations(model: Model, start: int = 0) -> str:
    variables = zip(model.names[start:], model.variables[start:], strict=True)
    return "".join(f"(declare-const {name} {'Real' if where else 'Bool'})\n" for name, where in variables)


def assertions(model: Model, constraints: Iterable[Constraint]) -> str:
    lines = []
    for constraint in constraints:
        model.budget.check()
        lines.append(f"(assert {formula(constraint, model.names)})\n")
    return "".join(lines)


def script(model: Model, groups: Iterable[tuple[str, Iterable[Constraint]]]) -> str:
    """One whole query: the model's constraints, each group under its label, and then `groups`."""

    def parts() -> Iterator[str]:
        yield f"(set-logic {'QF_LRA' if model.linear else 'QF_NRA'})\n"
        yield from (line for line in declarations(model).splitlines(keepends=True) if " switch." not in line)
        order = {label: k for k, label in enumerate(dict.fromkeys(model.labels))}
        labelled = sorted(zip(model.labels, model.constraints, strict=True), key=lambda pair: order[pair[0]])
        own = [(label, [x for _, x in group]) for label, group in groupby(labelled, lambda pair: pair[0])]
        for label, constraints in [*own, *groups]:
            # An empty label marks switches for other queries, which change nothing while they are off.
            if label and (text := assertions(model, (x for x in constraints if x is not True))):
                # A line break would end the comment, so none may be left in it.
                yield f"\n; {' '.join(label.split())}\n{text}"
        yield "\n(check-sat)\n"

    return "".join(parts())
