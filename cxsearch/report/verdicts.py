"""The results of `hunt` and `verify`, in words and tables, and as JSON."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from cxsearch.games import exact
from cxsearch.games.shapes import shape_text, shapes_text
from cxsearch.problem.results import Verdict
from cxsearch.problem.subjects import ALWAYS
from cxsearch.report import anarchy, minima
from cxsearch.report.sections import Part, Section, table
from cxsearch.report.terms import term_values
from cxsearch.report.witness import kept, witness_sections
from cxsearch.report.wording import covered_text, game_json, proof_json, proof_text, witness_json
from cxsearch.text import visible


def _assumption(result: Verdict) -> str | None:
    assume = result.statement.claim.assume
    return None if assume == ALWAYS else assume.text


def as_json(result: Verdict) -> dict[str, Any]:
    sampling, witness = result.sampling, result.witness
    return {
        "claim": result.claim,
        "assume": _assumption(result),
        **result.statement.game_class.options,
        "hide": result.statement.hide,
        "coupling": result.statement.coupling or result.statement.hide,
        **result.statement.dynamics.named,
        "epsilon": exact.text(result.statement.epsilon),
        "evaluator": result.evaluator,
        "verdict": result.verdict,
        "expected": result.expected,
        "as_expected": result.as_expected,
        "shapes": list(map(list, result.shapes)),
        "all_shapes": result.all_shapes,
        "searched": list(map(list, result.searched)),
        "proved": list(map(list, result.proved)),
        "empty": list(map(list, result.empty)),
        "cross_checked": result.cross_checked,
        "proof": proof_json(result.proof),
        "notes": list(result.notes),
        "game": witness_json(result),
        "proxy": witness and game_json(witness.proxy),
        "terms": term_values(result),
        "engine": result.engine,
        "finding": result.finding and str(result.finding),
        "games": sampling.games,
        "nonvacuous": sampling.nonvacuous,
        "undefined": sampling.undefined,
        "slack": exact.text(sampling.slack),
        "biting": sampling.biting,
        "tightness": exact.text(sampling.tightness),
        "constructions": [{"value": str(value), "witness": ok} for value, ok in result.constructions],
        "prices": [minima.as_json(price) for price in result.prices],
    } | anarchy.as_json(result)


def witnesses(results: Sequence[Verdict]) -> Iterator[Part]:
    for result in results:
        if result.witness:
            under = f" under {result.evaluator}" if result.evaluator else ""
            title = f"{result.verdict}{under} by a {shape_text(result.witness.game.shape)} game"
            yield Part(f"{visible(result.claim)}: {title}", witness_sections(result, with_terms=True))
        elif result.price and result.verdict == "refuted":
            title = f"{visible(result.claim)}: refuted with {result.price.players} players"
            yield Part(title, anarchy.tight_game(result.price) + kept(result))


def _notes(result: Verdict, sampled: bool) -> list[str]:
    sampling, notes = result.sampling, []
    if assumption := _assumption(result):
        notes.append(f"assuming {visible(assumption)}")
    if result.game and result.found_in and result.found_in != result.game.shape:
        notes.append(f"found in {shape_text(result.found_in)} and shrunk")
    if known := [x for x in result.prices if x.price]:
        values = (f"{'unbounded' if x.unbounded else x.value} with {len(x.shape)}" for x in known)
        notes.append(f"the worst price is {', '.join(values)} players")
    if result.constructions:
        tried = ", ".join(f"{value}{'' if ok else ' (FAILS)'}" for value, ok in result.constructions)
        notes.append(f"the paper's construction checked at {tried}")
    if result.verdict == "unrefuted":
        notes.append(
            "no witness found" if result.statement.claim.exists else "no counterexample found, and no proof"
        )
        if not (sampling.nonvacuous or result.proved or result.prices or result.statement.claim.exists):
            notes.append(
                "no game was seen that met the assumption with the claim defined, so nothing was tested"
            )
    if result.proof and result.proved:
        where = "" if result.verdict == "proved" else f" on {covered_text(result, result.proved)}"
        notes.append(f"proved{where} {proof_text(result.proof)}")
    if result.proof and result.empty:
        how = "" if result.proved else f" {proof_text(result.proof)}"
        notes.append(f"proved vacuous on {shapes_text(result.empty)}{how}")
    if sampled and sampling.tightness is not None and not result.witness:
        share = "up to all that" if sampling.tightness == 1 else f"at most {sampling.tightness} of what"
        notes.append(f"the bound bites on {sampling.biting:,} sampled games, which lose {share} it allows")
    if sampled and sampling.undefined and not result.witness:
        notes.append(f"undefined on {sampling.undefined:,} sampled games")
    if result.engine == "archive":
        notes.append("the witness comes from the archive")
    return [*notes, *result.notes]


def _scope(result: Verdict) -> str:
    statement = result.statement
    words = [
        visible(str(statement.game_class)),
        f"links {statement.hide}" * (statement.hide != "1:2"),
        f"coupling {statement.coupling}" * bool(statement.coupling),
        *statement.dynamics.options.values(),
        f"ε ≤ {statement.epsilon}" * (statement.epsilon is not None),
        "with an assumption" * bool(_assumption(result)),
    ]
    return ", ".join(filter(None, words))


def overview(results: Sequence[Verdict], expected: bool = False, sampled: bool = True) -> Part:
    """With a column for what was `expected`, and with what the `sampled` games say."""
    columns: dict[str, Callable[[Verdict], str]] = {
        "claim": lambda r: visible(r.claim),
        "evaluator": lambda r: r.evaluator or "-",
        "verdict": lambda r: r.verdict,
    }
    if expected:
        columns["expected"] = lambda r: r.expected + " (UNEXPECTED)" * (not r.as_expected)
    columns["class"] = _scope
    if sampled:
        columns["not vacuous"] = lambda r: (
            f"{r.sampling.nonvacuous:,} of {r.sampling.games:,}" if r.sampling.games else "-"
        )
        columns["least slack"] = lambda r: (
            "-" if r.sampling.slack is None or r.witness else str(r.sampling.slack)
        )
    columns["shapes"] = lambda r: covered_text(r, r.shapes)
    notes = [
        Section(f"{visible(r.claim)}{f', {r.evaluator}' if r.evaluator else ''}: {'; '.join(own)}.")
        for r in results
        if (own := _notes(r, sampled))
    ]
    return Part(
        "", [table([list(columns), *([read(r) for read in columns.values()] for r in results)]), *notes]
    )
