"""A construction in terms of ε and the level k, as the paper draws its own."""

from collections.abc import Iterator
from fractions import Fraction
from math import prod
from typing import Any

from cxsearch.archive.construction_finding import ladder_json
from cxsearch.formats.matrices import Matrix
from cxsearch.games import exact
from cxsearch.games.evaluators import Family
from cxsearch.games.ladder import Column, Ladder
from cxsearch.games.shapes import shape_text
from cxsearch.problem.constructions import Construction
from cxsearch.report.sections import Part, Section, table
from cxsearch.report.witness import kept
from cxsearch.report.wording import decimal, scope_text, sentence, subject_text


def as_json(result: Construction) -> dict[str, Any]:
    ladder = result.ladder and ladder_json(result.ladder)
    return {
        "evaluator": result.evaluator,
        "loss_per_action": exact.text(result.loss_per_action),
        "block": ladder and {"columns": ladder.pop("block"), "drop": ladder.pop("drop")},
        "ends": ladder,
        "every_length": result.every_length,
        "lengths": list(result.lengths.checked),
        "finding": result.finding and str(result.finding),
        "instances": [
            {
                "epsilon": str(x.epsilon),
                "shape": list(x.shape),
                "value": exact.text(x.value),
                "repeats": x.instance.repeats,
            }
            for x in result.instances
        ],
        "notes": list(result.notes),
    }


def part(result: Construction) -> Part:
    title = f"{result.evaluator}: {subject_text(result.question)} over {scope_text(result.question)}"
    return Part(title, sections(result) + kept(result))


def sections(result: Construction) -> list[Section]:
    notes = [Section(sentence(note)) for note in result.notes]
    if (ladder := result.ladder) is None:
        return notes
    period, first, loss = len(ladder.block), len(ladder.top), _times(ladder.loss_per_action, "ε")
    paid = "U₂ = U₃ = W" if _has_own(ladder) else "All three players are paid W"
    rows = [("ε", "R", "shape", "profiles", "Q")] + [
        (
            *map(str, (x.epsilon, x.instance.repeats, shape_text(x.shape), f"{prod(x.shape):,}")),
            "not checked"
            if x.value is None
            else "at most " * result.question.bounds_objective + decimal(x.value),
        )
        for x in result.instances
    ]
    return [
        Section(_theorem(result, ladder)),
        Section(f"Rows: Player 1. Columns: Player 2. Matrices: Player 3. W is 0 in all other rows. {paid}."),
        Section("The top:", matrices=(tuple(_matrices(ladder, ladder.top, 0, ladder.peak, "")),)),
        Section(
            f"The block, for k = 0 to R − 1. It loses {loss} for each action of Player 3:",
            matrices=(tuple(_matrices(ladder, ladder.block, first, ladder.peak + ladder.drop, "k")),),
        ),
        Section("The bottom:", matrices=(tuple(_matrices(ladder, ladder.bottom, first, ladder.peak, "R")),)),
        table(rows, f"The shape is {_shape(ladder, period)}. For each ε that was asked for:"),
        *notes,
    ]


def _theorem(result: Construction, ladder: Ladder) -> str:
    checked = ", ".join(map(str, result.lengths.checked))
    lengths = "every R ≥ 1" if result.every_length else f"R = {checked}, the lengths that were checked,"
    f = result.question.evaluator
    under = "every acceptable evaluator" if isinstance(f, Family) else result.evaluator
    height, bound = _sum(ladder.drop, "R", ladder.peak), _entry(ladder, "R", ladder.peak - ladder.rest)
    return f"For {lengths} and every ε ≤ 1/({height}), this game has eps ≤ ε, and Q ≤ {bound} under {under}."


def _shape(ladder: Ladder, period: int) -> str:
    rows, hidden, columns = ladder.shape(0)
    return f"({_sum(period, 'R', rows)}) × {hidden} × ({_sum(period, 'R', columns)})"


def _has_own(ladder: Ladder) -> bool:
    return any(any(column.own) for column, _ in ladder.columns(1))


def _matrices(
    ladder: Ladder, part: tuple[Column, ...], first: int, top: Fraction, level: str
) -> Iterator[Matrix]:
    """`top` is what stands for W = 1 in the part's own numbers, where the level is 0."""
    period, last_row = len(ladder.block), ladder.shape(0)[0] - 1
    for c, column in enumerate(part, first):
        rows = {
            _sum(period, level, r): [_entry(ladder, level, top - w) for w in row]
            for r, row in enumerate(column.welfare, c - ladder.trim[0])
            if level == "k" or (r <= last_row if level else r >= 0)
        }
        if _has_own(ladder):
            rows["U₁ − W"] = [_times(g, "ε") for g in column.own]
        hidden = list(map(str, range(len(column.own))))
        marks = [[False] * len(hidden)] * len(rows)
        yield Matrix("W", f"a₃ = {_sum(period, level, c)}", list(rows), hidden, list(rows.values()), marks)


def _times(factor: Fraction | int, name: str) -> str:
    size = str(abs(factor)) if factor.denominator == 1 else f"({abs(factor)})"
    return "−" * (factor < 0) + {"0": "0", "1": name}.get(size, size + name)


def _sum(factor: Fraction | int, name: str, constant: Fraction | int) -> str:
    if not name:
        return str(constant)
    return _times(factor, name) + f" {'−' if constant < 0 else '+'} {abs(constant)}" * (constant != 0)


def _entry(ladder: Ladder, level: str, below: Fraction) -> str:
    if level:
        depth = _sum(ladder.drop, level, below)
        return f"1 − ({depth})ε" if below else f"1 − {depth}ε"
    return f"1 − {_times(below, 'ε')}" if below else "1"
