"""Games and results as HTML, which a notebook shows in place of their `repr`."""

from functools import cache, singledispatch
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from cxsearch.catalog.bounds import paper_bound
from cxsearch.commands.analyze import Analysis
from cxsearch.games.game import Game
from cxsearch.problem.constructions import Construction
from cxsearch.problem.formulas import Piecewise
from cxsearch.problem.question import Question, Witness
from cxsearch.problem.results import Extremum, Result, Verdict
from cxsearch.report import anarchy, constructions, formulas
from cxsearch.report.explanation import Section, concept_of, explain, game_sections
from cxsearch.report.overview import overview
from cxsearch.report.wording import (
    covered_text,
    scope_text,
    shape_of,
    subject_text,
    value_name,
    worst_loss_text,
)
from cxsearch.text import visible


@cache
def _templates() -> Environment:
    loader = PackageLoader("cxsearch.report")
    return Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )


def filled(template: str, **values: Any) -> str:
    """A template of this package, with every value escaped."""
    return _templates().get_template(template).render(values)


@singledispatch
def html(shown: object) -> str:
    raise TypeError(shown)


@html.register
def game_html(game: Game) -> str:
    return filled("notebook.html", title=visible(game.labels.title), sections=game_sections(game))


@html.register
def analysis_html(analysis: Analysis) -> str:
    result, concept = analysis.worst()
    sections = [*game_sections(analysis.game), *(s for paragraph in overview(analysis) for s in paragraph)]
    sections += explain(result.failure, concept)
    return filled("notebook.html", title=visible(analysis.game.labels.title), sections=sections)


@html.register
def result_html(result: Result) -> str:
    """An `Extremum` or a `Verdict`, with its witness and why that witness fails."""
    assert isinstance(result, Extremum | Verdict)
    title, section = _minimum(result) if isinstance(result, Extremum) else _verdict(result)
    sections = [section]
    if (priced := result.priced) and priced.price:
        sections += anarchy.sections(priced.question, priced.price)
    elif result.witness and result.question:
        sections += witness_sections(result.question, result.witness)
    elif result.witness:
        sections += game_sections(result.witness.game)
    return filled("notebook.html", title=title, sections=sections)


@html.register
def construction_html(result: Construction) -> str:
    return filled("notebook.html", title=constructions.title(result), sections=constructions.sections(result))


@html.register
def formula_html(result: Piecewise) -> str:
    return filled("notebook.html", title=formulas.title(result), sections=formulas.sections(result))


def witness_sections(question: Question, witness: Witness) -> list[Section]:
    return [
        *game_sections(witness.game),
        *explain(question.evaluation(witness).failure, concept_of(question)),
    ]


def _facts(result: Result, heading: str, facts: dict[str, object]) -> Section:
    facts |= {
        "finding": result.finding,
        "proved by": result.proof,
        "proof": result.proof and result.proof.finding,
        "notes": "; ".join(result.notes) or None,
        "not saved": result.unsaved,
    }
    said = {name: ("no", "yes")[v] if isinstance(v, bool) else v for name, v in facts.items()}
    return Section(heading, tuple((name, visible(str(v))) for name, v in said.items() if v is not None))


def _minimum(result: Extremum) -> tuple[str, Section]:
    sense = result.question.sense
    absent = "proved: no game qualifies" if result.empty else "none found"
    facts: dict[str, object] = {
        "evaluator": result.evaluator,
        "shape": shape_of(result),
        "ε at most": result.epsilon,
        f"{value_name(result.question)} of the witness": absent
        if result.value is None
        else "at most " * result.is_upper_bound + str(result.value),
        f"proved {sense.bound.replace('_', ' ')}": result.bound,
        sense.extremum: "unbounded" if result.unbounded else result.extremum,
        "attained": result.attained,
        "loss": worst_loss_text(result),
        "the paper's bound": paper_bound(result.question),
    }
    return subject_text(result.question), _facts(result, f"Over {scope_text(result.question)}:", facts)


def _verdict(result: Verdict) -> tuple[str, Section]:
    sampling = result.sampling
    facts: dict[str, object] = {
        "evaluator": result.evaluator,
        "expected": result.expected,
        "shapes": covered_text(result, result.shapes) if result.shapes else None,
        "proved for": covered_text(result, result.proved) if result.proved else None,
        "games sampled": f"{sampling.games:,}, {sampling.nonvacuous:,} not vacuous"
        if sampling.games
        else None,
        "least slack": sampling.slack,
    }
    heading = visible(result.statement.claim.test.text)
    return f"{visible(result.claim)}: {result.verdict}", _facts(result, heading, facts)
