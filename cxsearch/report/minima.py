"""The results of `minimize` and `frontier`, for the terminal and as JSON."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import compress, groupby
from typing import Any

from rich.console import Console

from cxsearch.catalog.bounds import paper_bound
from cxsearch.games import exact
from cxsearch.games.shapes import shape_text, shapes_text
from cxsearch.problem.results import Minimum
from cxsearch.report.explanation import concept_of
from cxsearch.report.terminal import show_explanation, show_game, show_heading, show_rows
from cxsearch.report.wording import (
    decimal,
    game_json,
    loss_text,
    proof_json,
    proof_text,
    scope_text,
    subject_text,
)

_NAMED_ROWS = 12


def as_json(result: Minimum, target: Fraction | None = None) -> dict[str, Any]:
    document = {
        "evaluator": result.evaluator,
        "shape": list(result.shape),
        "epsilon": exact.text(result.epsilon),
        "value": exact.text(result.value),
        "game": game_json(result.game),
        "finding": result.finding and str(result.finding),
        "lower_bound": exact.text(result.lower_bound),
        "infimum": exact.text(result.infimum),
        "attained": result.attained,
        "loss": exact.text(result.loss),
        "paper_bound": exact.text(paper_bound(result.question)),
        "empty": result.empty,
        "engine": result.engine,
        "is_upper_bound": result.is_upper_bound,
        "proof": proof_json(result.proof),
        "notes": list(result.notes),
    }
    return document if target is None else document | {"reaches": result.reaches(target)}


def show_witnesses(console: Console, results: Sequence[Minimum]) -> None:
    for result in results:
        if result.witness:
            show_heading(console, f"{result.evaluator}: {subject_text(result.question)} is {_value(result)}")
            show_game(console, result.witness.game)
            show_explanation(
                console, result.question.evaluation(result.witness).failure, concept_of(result.question)
            )
            if result.finding:
                console.print(f"Finding: {result.finding}")
            if result.proof and result.proof.finding:
                console.print(f"Proof: {result.proof.finding}")
            console.print()


def _value(result: Minimum) -> str:
    assert result.value is not None
    return "at most " * result.is_upper_bound + decimal(result.value)


def show_table(console: Console, results: Sequence[Minimum]) -> None:
    question = results[0].question
    show_heading(console, f"{subject_text(question)} over {scope_text(question)}")
    promised = any(paper_bound(result.question) is not None for result in results)
    rows = [
        [
            "evaluator",
            "shape",
            "ε",
            "Q of the witness",
            "proved bound",
            "infimum",
            "attained",
            "loss",
            *["the paper's bound"] * promised,
        ]
    ]
    for r in results:
        value = "no game qualifies (proved)" if r.empty else "none found" if r.value is None else _value(r)
        cells = [r.evaluator, shape_text(r.shape), r.epsilon, value, r.lower_bound, r.infimum]
        cells += [
            {True: "yes", False: "no", None: None}[r.attained],
            loss_text(r.loss),
            *[paper_bound(r.question)] * promised,
        ]
        rows.append(["-" if cell is None else str(cell) for cell in cells])
    show_rows(console, rows)
    _show_notes(console, results)


def _show_notes(console: Console, results: Sequence[Minimum]) -> None:
    """What the bounds rest on, and why a search ended early. Rows with the same note share a line."""
    rows_of: dict[str, list[Minimum]] = {}
    for r in results:
        proof = [f"the bound is proved {proof_text(replace(r.proof, finding=None))}"] if r.proof else []
        for note in (*proof, *r.notes):
            rows_of.setdefault(note, []).append(r)
    parts = [(r.evaluator, shape_text(r.shape), f"ε = {r.epsilon}") for r in results]
    varying = [len(set(column)) > 1 for column in zip(*parts, strict=True)]
    labels = {id(r): " ".join(compress(own, varying)) for r, own in zip(results, parts, strict=True)}
    for note, own in rows_of.items():
        rest = f" and {len(own) - _NAMED_ROWS:,} more" if len(own) > _NAMED_ROWS else ""
        rows = ", ".join(labels[id(r)] for r in own[:_NAMED_ROWS]) + rest
        console.print(f"{note[0].upper()}{note[1:]}." if len(own) == len(results) else f"{rows}: {note}.")


def show_smallest(console: Console, results: Sequence[Minimum], target: Fraction) -> None:
    """For each series, the smallest shape that reaches the target, and what is known of the smaller ones."""
    for (evaluator, epsilon), group in groupby(results, lambda result: (result.evaluator, result.epsilon)):
        series = list(group)
        winners, unable, undecided = (
            [r for r in series if r.reaches(target) is x] for x in (True, False, None)
        )
        show_witnesses(console, winners[:1])
        show_table(
            console,
            [r for r in series if r.witness and r.engine and (len(series) < 20 or r in winners)]
            or series[:1],
        )
        found = f"the smallest shape found is {shape_text(winners[0].shape)}" if winners else "no shape found"
        console.print(f"Q ≤ {target} under {evaluator} at ε = {epsilon}: {found}.")
        for label, cells in (("Proved unable", unable), ("Undecided", undecided)):
            if cells:
                console.print(f"{label}: {shapes_text([r.shape for r in cells], 30)}")
        console.print()
