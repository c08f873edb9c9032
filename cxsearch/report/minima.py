"""The results of `minimize`, `maximize` and `frontier`, in words and tables, and as JSON."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import compress, groupby
from typing import Any

from cxsearch.catalog.bounds import paper_bound
from cxsearch.games import exact
from cxsearch.games.shapes import shape_text, shapes_text
from cxsearch.problem.proof import Proof
from cxsearch.problem.results import Extremum
from cxsearch.report import anarchy
from cxsearch.report.grid import grid
from cxsearch.report.sections import Part, Section, table
from cxsearch.report.witness import kept, witness_sections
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


def witnesses(results: Sequence[Extremum]) -> list[Part]:
    return [_witness(result) for result in results if result.price or result.witness]


def _witness(result: Extremum) -> Part:
    if result.price:
        value = "unbounded" if result.unbounded else _value(result)
        sections = anarchy.sections(result.question, result.price) + kept(result)
    else:
        value = _value(result) + " in this game" * (result.extremum is None and not result.unbounded)
        sections = witness_sections(result, with_terms=not result.objective.quality)
        if result.proof and result.proof.finding:
            sections.append(Section(f"Proof: {result.proof.finding}"))
    return Part(under(result.evaluator, f"{subject_text(result.question)} is {value}"), sections)


def _value(result: Extremum) -> str:
    assert result.value is not None
    return "at most " * result.is_upper_bound + decimal(result.value)


def overview(results: Sequence[Extremum], for_print: bool = False) -> Part:
    question, with_links = results[0].question, len({r.hide for r in results}) > 1
    tables = grid(results) if for_print else [_table(results, with_links)]
    title = f"{subject_text(question)} over {scope_text(question, not with_links)}"
    return Part(title, [*tables, *map(Section, _notes(results))])


def _table(results: Sequence[Extremum], with_links: bool) -> Section:
    question, sense = results[0].question, results[0].question.sense

    def found(r: Extremum) -> str:
        if r.all_shapes and r.unbounded:
            return "-"
        return "no game qualifies (proved)" if r.empty else "none found" if r.value is None else _value(r)

    columns: dict[str, Callable[[Extremum], object]] = {
        "evaluator": lambda r: r.evaluator,
        "shape": shape_of,
        **({"links": lambda r: r.hide} if with_links else {}),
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
    return table([list(columns), *rows])


def _notes(results: Sequence[Extremum]) -> Iterator[str]:
    """What the bounds rest on, and why a search ended early. Rows with the same note share a line."""
    rows_of: dict[str, list[Extremum]] = {}
    proofs = [r.proof for r in results if r.proof]
    # In a long table the lemmas are named once for all rows.
    if many := len(proofs) > _NAMED_ROWS and len(set(map(str, proofs))) > 1 and not proofs[0].queries:
        yield f"The bounds are proved by {Proof.joined(proofs)}, though not each needs them all."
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
        yield (
            sentence(note)
            if len(own) == len(results) or note in own[0].question.remarks
            else f"{rows}: {note}."
        )


def smallest(results: Sequence[Extremum], target: Fraction) -> Iterator[Part]:
    """For each series, the smallest shape that reaches the target, and what is known of the smaller ones."""
    for (evaluator, epsilon), group in groupby(results, lambda result: (result.evaluator, result.epsilon)):
        series = list(group)
        winners, unable, undecided = (
            [r for r in series if r.reaches(target) is x] for x in (True, False, None)
        )
        yield from witnesses(winners[:1])
        listed = [r for r in series if r.witness and r.engine and (len(series) < 20 or r in winners)]
        part = overview(listed or series[:1])
        found = f"the smallest shape found is {shape_text(winners[0].shape)}" if winners else "no shape found"
        question = series[0].question
        goal = f"{value_name(question)} {printed(question.sense.opposite.order(False))} {target}"
        goal += f" under {evaluator}" * bool(evaluator) + f" at ε = {epsilon}" * (epsilon is not None)
        lines = [f"{goal}: {found}."] + [
            f"{label}: {shapes_text([r.shape for r in cells], 30)}"
            for label, cells in (("Proved unable", unable), ("Undecided", undecided))
            if cells
        ]
        yield Part(part.title, [*part.sections, *map(Section, lines)])
