"""The results of `minimize`, `maximize` and `frontier`, for the terminal and as JSON."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import compress, groupby
from typing import Any

from rich.console import Console

from cxsearch.catalog.bounds import paper_bound
from cxsearch.games import exact
from cxsearch.games.shapes import shape_text, shapes_text
from cxsearch.problem.proof import Proof
from cxsearch.problem.results import Extremum
from cxsearch.report import anarchy
from cxsearch.report.explanation import concept_of, involves_failure
from cxsearch.report.terminal import (
    show_explanation,
    show_game,
    show_heading,
    show_result,
    show_rows,
    show_terms,
)
from cxsearch.report.wording import (
    decimal,
    proof_json,
    proof_text,
    scope_text,
    sentence,
    shape_of,
    subject_text,
    under,
    value_name,
    witness_json,
    worst_loss_text,
)
from cxsearch.text import printed

_NAMED_ROWS = 12


def as_json(result: Extremum, target: Fraction | None = None) -> dict[str, Any]:
    sense, space = result.question.sense, result.question.space
    document = {
        "objective": result.objective.source.text,
        "hide": space.hide,
        "coupling": space.coupling or space.hide,
        **result.question.dynamics.named,
        "evaluator": result.evaluator,
        **space.game_class.options,
        "players": space.players,
        "shape": list(result.shape),
        "all_shapes": result.all_shapes,
        "epsilon": exact.text(result.epsilon),
        "value": exact.text(result.value),
        "game": witness_json(result),
        "finding": result.finding and str(result.finding),
        sense.bound: exact.text(result.bound),
        sense.extremum: exact.text(result.extremum),
        "unbounded": result.unbounded,
        "attained": result.attained,
        "loss": exact.text(result.loss),
        "paper_bound": exact.text(paper_bound(result.question)),
        "empty": result.empty,
        "engine": result.engine,
        "is_upper_bound": result.is_upper_bound,
        "proof": proof_json(result.proof),
        "notes": list(result.notes),
    }
    document |= anarchy.as_json(result)
    return document if target is None else document | {"reaches": result.reaches(target)}


def show_witnesses(console: Console, results: Sequence[Extremum]) -> None:
    for result in results:
        if result.price:
            title = (
                f"{subject_text(result.question)} is {'unbounded' if result.unbounded else _value(result)}"
            )
            sections = anarchy.sections(result.question, result.price)
            show_result(console, under(result.evaluator, title), sections, result.finding)
        elif result.witness:
            open_ = "" if result.extremum is not None or result.unbounded else " in this game"
            title = f"{subject_text(result.question)} is {_value(result)}{open_}"
            show_heading(console, under(result.evaluator, title))
            show_game(console, result.witness.game)
            if not result.objective.quality:
                show_terms(console, result)
            if involves_failure(result.question):
                show_explanation(
                    console, result.question.evaluation(result.witness).failure, concept_of(result.question)
                )
            if result.finding:
                console.print(f"Finding: {result.finding}")
            if result.proof and result.proof.finding:
                console.print(f"Proof: {result.proof.finding}")
            console.print()


def _value(result: Extremum) -> str:
    assert result.value is not None
    return "at most " * result.is_upper_bound + decimal(result.value)


def show_table(console: Console, results: Sequence[Extremum], ranked: bool = False) -> None:
    """If `ranked`, the results differ in their links, and come worst first."""
    question, sense = results[0].question, results[0].question.sense
    show_heading(console, f"{subject_text(question)} over {scope_text(question, not ranked)}")

    def found(r: Extremum) -> str:
        if r.all_shapes and r.unbounded:
            return "-"
        return "no game qualifies (proved)" if r.empty else "none found" if r.value is None else _value(r)

    columns: dict[str, Callable[[Extremum], object]] = {
        "evaluator": lambda r: r.evaluator,
        "shape": shape_of,
        **({"links": lambda r: r.hide} if ranked else {}),
        "ε": lambda r: r.epsilon,
        f"{value_name(question)} of the witness": found,
        "proved bound": lambda r: r.bound,
        sense.extremum: lambda r: "unbounded" if r.unbounded else r.extremum,
        "attained": lambda r: {True: "yes", False: "no", None: None}[r.attained],
    }
    if results[0].objective.quality:
        columns["loss"] = worst_loss_text
    if any(paper_bound(r.question) is not None for r in results):
        columns["the paper's bound"] = lambda r: paper_bound(r.question)
    rows = [["-" if (cell := read(r)) is None else str(cell) for read in columns.values()] for r in results]
    show_rows(console, [list(columns), *rows])
    _show_notes(console, results)


def _show_notes(console: Console, results: Sequence[Extremum]) -> None:
    """What the bounds rest on, and why a search ended early. Rows with the same note share a line."""
    rows_of: dict[str, list[Extremum]] = {}
    proofs = [r.proof for r in results if r.proof]
    # In a long table the lemmas are named once for all rows.
    if many := len(proofs) > _NAMED_ROWS and len(set(map(str, proofs))) > 1 and not proofs[0].queries:
        console.print(f"The bounds are proved by {Proof.joined(proofs)}; --json says which each one uses.")
    for r in results:
        proof = (
            [f"the bound is proved {proof_text(replace(r.proof, finding=None))}"]
            if r.proof and not many
            else []
        )
        proof += ["games with the witness's pattern pass every value, by an exact linear program"] * (
            r.unbounded and not r.all_shapes
        )
        for note in (*proof, *r.notes):
            rows_of.setdefault(note, []).append(r)
    parts = [(r.evaluator or "", shape_of(r), r.hide, f"ε = {r.epsilon}") for r in results]
    varying = [len(set(column)) > 1 for column in zip(*parts, strict=True)]
    labels = {id(r): " ".join(compress(own, varying)) for r, own in zip(results, parts, strict=True)}
    for note, own in rows_of.items():
        rest = f" and {len(own) - _NAMED_ROWS:,} more" if len(own) > _NAMED_ROWS else ""
        rows = ("; " if varying[2] else ", ").join(labels[id(r)] for r in own[:_NAMED_ROWS]) + rest
        console.print(
            sentence(note)
            if len(own) == len(results) or note in own[0].question.remarks
            else f"{rows}: {note}."
        )


def show_smallest(console: Console, results: Sequence[Extremum], target: Fraction) -> None:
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
        question = series[0].question
        goal = f"{value_name(question)} {printed(question.sense.opposite.order(False))} {target}"
        goal += f" under {evaluator}" * bool(evaluator) + f" at ε = {epsilon}" * (epsilon is not None)
        console.print(f"{goal}: {found}.")
        for label, cells in (("Proved unable", unable), ("Undecided", undecided)):
            if cells:
                console.print(f"{label}: {shapes_text([r.shape for r in cells], 30)}")
        console.print()
