"""An analysis in words and rows, with the explanation of its worst case."""

from dataclasses import replace

import numpy as np

from cxsearch.commands.analyze import Analysis, Outcome, Reduction
from cxsearch.concepts.logit import Stationary
from cxsearch.concepts.long_run import LongRun
from cxsearch.concepts.registry import CONCEPTS
from cxsearch.dynamics.failures import Outage
from cxsearch.dynamics.rules import LOGIT
from cxsearch.formats.names import player_name, profile_name
from cxsearch.games.four_cycles import FourCycle
from cxsearch.games.game import Game
from cxsearch.games.shapes import shape_text
from cxsearch.report.explanation import explain
from cxsearch.report.sections import Part, Section, table
from cxsearch.report.wording import counted, number, sentence, set_text, welfare_text
from cxsearch.text import visible

_SHOWN_STATES = 4


def account(analysis: Analysis, concept: str | None = None, each: bool = False) -> list[Part]:
    """All but the game itself. It explains the worst evaluator, or `each`."""
    cases = [replace(analysis, results=(r,)) for r in analysis.results] if each else [analysis]
    explained = (explain(result.failure, about) for result, about in (case.worst(concept) for case in cases))
    return [Part("", sections) for sections in (*_overview(analysis), *explained)]


def _overview(analysis: Analysis) -> list[list[Section]]:
    """Paragraphs: what kind of game it is, its sets with Q, and the finite-β results if there are any."""
    game = analysis.game
    size = f"Shape {shape_text(game.shape)}, {counted(game.profiles, 'profile')}"
    kind = [
        Section(f"{size}; ε = {analysis.epsilon} for the links {analysis.hide}."),
        *[Section(f"Play follows {analysis.dynamics.text}.")] * bool(analysis.dynamics.text),
        Section(welfare_text(game)),
        Section(f"Classes with this W: {', '.join(analysis.classes)}."),
    ]
    if analysis.cycle:
        kind.append(_cycle(game, analysis.cycle))
    elif "potential" not in analysis.classes and not game.costs:
        kind.append(
            Section("The game has an exact potential, but it is not W; --welfare potential takes it.")
        )
    return [kind, _sets(analysis), *([[_logit(analysis)]] if analysis.nominal.logit else [])]


def _name(result: Reduction) -> str:
    return visible(result.evaluator or result.failure.dynamics.outage)


def _cycle(game: Game, cycle: FourCycle) -> Section:
    names = [profile_name(game, a) for a in cycle.profiles]
    rows = tuple(
        (f"{names[k]} → {names[(k + 1) % 4]}", f"{player_name(game, mover - 1)} gains {cycle.gains[k]}")
        for k, mover in enumerate(cycle.movers)
    )
    return Section(f"No exact potential: the gains around this cycle sum to {cycle.total}, not 0.", rows)


def _sets(analysis: Analysis) -> list[Section]:
    game = analysis.game
    rows = [("", "", "Q⁻", "Q⁺", "States")]
    rows += [
        ("" if k else "nominal", c.upper(), "", "", set_text(game, analysis.nominal.masks[c], 3))
        for k, c in enumerate(analysis.nominal.masks)
    ]
    notes = []
    for result in analysis.results:
        failure = result.failure
        named = [CONCEPTS[name].under(analysis.dynamics.rule) for name in analysis.nominal.masks]
        meant = [x for x in named if isinstance(x, LongRun) or analysis.dynamics.outage is Outage.PERMANENT]
        for k, concept in enumerate(x.name for x in meant):
            bound = "at most " if failure.enveloped and meant[k].envelope else ""
            minus, plus = (
                number(q) if q is None else f"{bound}{q}"
                for q in (result.q_minus[concept], result.q_plus[concept])
            )
            states = set_text(game, result.masks[concept], 3)
            rows.append(("" if k else _name(result), concept.upper(), minus, plus, states))
        notes += [Section(sentence(note)) for note in result.notes]
        if failure.certified:
            truth = (
                "holds, so its rows are true of" if failure.reduced else "fails, so nothing is certified for"
            )
            notes.append(Section(f"{result.evaluator}: sorted dominance {truth} all acceptable evaluators."))
    outcomes = [("nominal", analysis.nominal), *((_name(x), x) for x in analysis.results)]
    prices = (("", "anarchy", "stability"), *((name, number(x.poa), number(x.pos)) for name, x in outcomes))
    asked = [table(prices, "The prices, as W in the worst and the best equilibrium over the optimum:")]
    return [
        table(rows, "Where play ends up:"),
        *notes,
        *asked * bool((game.costs or game.structure) and analysis.drop is None),
    ]


def _logit(analysis: Analysis) -> Section:
    outcomes: list[tuple[str, Outcome]] = [("nominal", analysis.nominal)]
    outcomes += [(_name(result), result) for result in analysis.results]
    rows = [("β", "", "Expected W", "Likeliest states")]
    for k, nominal in enumerate(analysis.nominal.logit):
        for name, outcome in outcomes:
            beta = str(nominal.beta) if outcome is analysis.nominal else ""
            if outcome.logit:
                run = outcome.logit[k]
                rows.append((beta, name, f"{run.welfare:.6f}", _likeliest(analysis.game, run)))
            else:
                rows.append((beta, name, "", "depends on the evaluator"))
    rule = "log-linear learning" if analysis.dynamics.rule == LOGIT else f"the rule {analysis.dynamics.rule}"
    drop = "" if analysis.drop is None else f", with links down {analysis.drop} of the time"
    return table(rows, f"Stationary distribution of {rule}{drop} (floating point, not exact):")


def _likeliest(game: Game, run: Stationary) -> str:
    # Rounding keeps noise in the last bits from ordering states that tie.
    mass = run.distribution.ravel().round(9)
    top = [a for a in np.argsort(-mass, kind="stable")[:_SHOWN_STATES] if mass[a] >= 5e-5]
    return ", ".join(
        f"{profile_name(game, tuple(map(int, np.unravel_index(a, game.shape))))} {mass[a]:.4f}" for a in top
    )
