"""Expected welfare of log-linear learning against β."""

from fractions import Fraction

import numpy as np

from cxsearch.commands.analyze import Analysis
from cxsearch.concepts.logit import largest_beta, parse_drop, stationary
from cxsearch.errors import InputError
from cxsearch.formats.atomic import PathLike, write_atomically
from cxsearch.games.shapes import check_size
from cxsearch.report.figure import COLOURS, MARKERS, canvas, encoded, picture_format, wrapped
from cxsearch.text import visible

MAX_PROFILES = 250
_POINTS = 61


def plot_welfare(analysis: Analysis, path: PathLike) -> None:
    """Draw expected welfare against β, for the nominal game and each evaluator, as PNG, SVG or PDF.

    β times the game's scale runs from 1/10 to 10,000, and further if the analysis has values beyond those.
    """
    format, game = picture_format(path), analysis.game
    check_size(game.shape, MAX_PROFILES, "a plot against β")
    reduced = {
        visible(r.evaluator or analysis.dynamics.outage): r.failure.played
        for r in analysis.results
        if r.failure.played and not r.failure.certified
    }
    if not reduced:
        raise InputError("expected welfare differs among the evaluators of a family; draw one, such as max")
    rule, drop = analysis.dynamics.rule, parse_drop(analysis.drop)
    unit = 1 / (Fraction(1) if rule.choice.by_best_replies else game.normalisation.scale)
    given = [max(run.beta, unit / 10**9) for run in analysis.nominal.logit if run.beta]
    limit = min(largest_beta(x, rule) for x in (game, *reduced.values())) * Fraction(999, 1000)
    high = min(max([10**4 * unit, *given]), limit)
    low = min([unit / 10, high / 10**5, *given])
    if low < 1e-290 or high > 1e290:
        raise InputError("the payoffs are too large or too small to plot against β in floating point")
    betas = np.geomspace(float(low), float(high), _POINTS)
    with canvas(2.9, 4.8) as figure:
        axes = figure.subplots()
        axes.plot(
            betas,
            [stationary(game, Fraction(b), rule).welfare for b in betas],
            color="black",
            label="nominal",
        )
        for k, (name, blind) in enumerate(reduced.items()):
            # Evaluators often agree; staggered markers keep each one visible.
            axes.plot(
                betas,
                [stationary(blind, Fraction(b), rule, drop).welfare for b in betas],
                color=COLOURS[k % len(COLOURS)],
                marker=MARKERS[k % len(MARKERS)],
                markevery=(2 * k, max(2 * len(reduced), 6)),
                markersize=4,
                markerfacecolor="white",
                label=name,
            )
        axes.set(xscale="log", xlabel="β", ylabel="expected cost" if game.costs else "expected welfare")
        axes.xaxis.set_major_formatter(lambda beta, _: f"{beta:,.0f}" if 1 <= beta <= 1e5 else f"{beta:g}")
        axes.set_title(wrapped(visible(game.labels.title), 76), fontsize=9, loc="left")
        axes.grid(color="0.92", lw=0.6)
        axes.legend(title=f"links {wrapped(analysis.hide, 16)}", loc="upper left", bbox_to_anchor=(1.01, 1))
        write_atomically(path, encoded(figure, format))
