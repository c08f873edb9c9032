"""The best-reply graph before and after a failure, with welfare as height."""

from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from cxsearch.concepts.concept import Concept
from cxsearch.concepts.definitions.abr import ABR
from cxsearch.concepts.definitions.ss import SS
from cxsearch.concepts.descent import Step, descent
from cxsearch.concepts.quality import Failure
from cxsearch.dynamics.rules import PAPER
from cxsearch.errors import InputError
from cxsearch.formats.atomic import PathLike, write_atomically
from cxsearch.formats.names import action_label
from cxsearch.games.evaluators import name_of
from cxsearch.games.exact import Mask
from cxsearch.games.game import Game
from cxsearch.games.shapes import Profile
from cxsearch.report.explanation import explained
from cxsearch.report.figure import COLOURS, canvas, encoded, picture_format, wrapped
from cxsearch.report.reply_layout import MAX_ARROWS, MAX_NAMED, Edge, Layout, lay_out
from cxsearch.text import visible

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_BLUE, _RED = COLOURS[:2]
_EDGES: dict[str, dict[str, Any]] = {
    "best reply": {"color": "0.55", "linewidth": 0.6},
    "only before": {"color": _BLUE, "linewidth": 0.9, "linestyle": (0, (4, 1.5))},
    "only after": {"color": _RED, "linewidth": 1.1},
}
_PATH: dict[str, Any] = {"color": "#FBE3A0", "linewidth": 4.5, "zorder": 0.5}
_NODES: dict[str, dict[str, Any]] = {
    "transient": {"marker": "o", "markersize": 3, "color": "0.3"},
    "recurrent": {"marker": "o", "markersize": 8, "color": "black", "markerfacecolor": "white"},
    "stochastically stable": {"marker": "*", "markersize": 6.5, "color": "black", "markeredgewidth": 0.3},
}


def plot_best_replies(failure: Failure, path: PathLike, concept: Concept | str = "abr") -> None:
    """Draw the best-reply graphs before and after the failure of an analysis's result, as PNG, SVG or PDF.

    `concept` picks the set that the marked path leads to.
    """
    write_atomically(path, reply_picture(failure, picture_format(path), concept))


def reply_picture(failure: Failure, format: str, concept: Concept | str = "abr") -> bytes:
    if failure.played is None:
        raise InputError(
            "sorted dominance fails in this game, so evaluators can differ in their best replies; "
            "draw one, such as max"
        )
    game, dynamics = failure.game, failure.dynamics
    abr, ss = ABR.under(dynamics.rule), SS.under(dynamics.rule)
    steps = descent(failure, explained(failure, concept)) or []
    layout = lay_out(failure, failure.played, steps)
    before, after = layout.before, layout.after
    kinds = (
        {edge: "best reply" if edge in after else "only before" for edge in before},
        {edge: "best reply" if edge in before else "only after" for edge in after},
    )
    path = [(a, b) for a, b in pairwise(step.profile for step in steps) if a != b]
    name = "any acceptable evaluator" if failure.certified else visible(name_of(failure.evaluator))
    name = f"proxies from {name}" if failure.proxy else name
    name = ", ".join([*[name] * dynamics.outage.uses_proxies, *dynamics.options.values()])
    with canvas(3.4) as figure:
        left, right = figure.subplots(1, 2, sharey=True)
        _panel(left, game, layout, kinds[0], [], failure.nominal[abr], failure.nominal[ss])
        _panel(right, game, layout, kinds[1], path, np.asarray(failure.states(abr)), failure.states(ss))
        if dynamics != PAPER:
            _annotate(right, layout, steps)
        left.set(title="Before the failure", ylabel="cost W" if game.costs else "welfare W")
        right.set_title(wrapped(f"After the failure {failure.hide}, under {name}", 56))
        used = {*kinds[0].values(), *kinds[1].values()}
        keys = [
            left.plot(
                [],
                [],
                label=kind if dynamics.rule.choice.free_if_best else kind.replace("best", "better"),
                **style,
            )[0]
            for kind, style in _EDGES.items()
            if kind in used
        ]
        if path:
            mistakes = any(step.resistance for step in steps)
            keys += left.plot([], [], label="path down" + ", with mistakes" * mistakes, **_PATH)
        marks = ("recurrent", "stochastically stable")
        keys += [left.plot([], [], ls="", label=kind, **_NODES[kind])[0] for kind in marks]
        spacing: dict[str, Any] = {"columnspacing": 1.2, "handlelength": 1.6, "handletextpad": 0.5}
        figure.legend(handles=keys, loc="outside lower center", ncols=6, fontsize=8.5, **spacing)
        if game.labels.title:
            figure.suptitle(wrapped(visible(game.labels.title), 100), fontsize=10)
        if failure.states(ss) is None:
            right.set_xlabel(f"{right.get_xlabel()}\nwhich class is stable depends on the evaluator")
        return encoded(figure, format)


def _panel(
    axes: "Axes",
    game: Game,
    layout: Layout,
    edges: dict[Edge, str],
    path: list[Edge],
    abr: Mask,
    ss: Mask | None,
) -> None:
    from matplotlib.collections import LineCollection
    from matplotlib.patches import FancyArrowPatch
    from matplotlib.ticker import MaxNLocator

    states = layout.states
    spot = {a: (k, layout.heights[k]) for k, a in enumerate(states)}
    crowded = len(states) > MAX_ARROWS
    layers = [(sorted(e for e in edges if edges[e] == kind), style) for kind, style in _EDGES.items()]
    for own, style in [(path, _PATH), *layers]:
        if crowded:
            axes.add_collection(LineCollection([(spot[a], spot[b]) for a, b in own], **style))
            # A few arrowheads give the direction.
            own = own[len(own) // 8 :: len(own) // 4 + 1]
        for a, b in own:
            look: dict[str, Any] = {
                "arrowstyle": "-" if style is _PATH else "-|>,head_width=0.15",
                "connectionstyle": f"arc3,rad={layout.bends.get((a, b), 0)}",
                "shrinkA": 0 if crowded else 5 if abr[a] else 2.5,
                "shrinkB": 0 if crowded else 5 if abr[b] else 2.5,
            }
            axes.add_patch(FancyArrowPatch(spot[a], spot[b], mutation_scale=9, **look, **style))
    members = {
        "transient": [] if crowded else [a for a in states if not abr[a]],
        "recurrent": [a for a in states if abr[a]],
        "stochastically stable": [a for a in states if ss is not None and ss[a]],
    }
    for kind, chosen in members.items():
        axes.plot([spot[a][0] for a in chosen], [spot[a][1] for a in chosen], ls="", zorder=3, **_NODES[kind])
    ticks = (
        range(len(states)) if len(states) <= MAX_NAMED else np.linspace(0, len(states) - 1, 10).astype(int)
    )
    names = [_tick(game, states[k]) for k in ticks]
    axes.set_xticks(ticks, names, fontsize=8, rotation=90 if len(names) * max(map(len, names)) > 48 else 0)
    part = "" if len(states) == game.profiles else f" ({len(states):,} of {game.profiles:,} shown)"
    axes.set_xlabel(f"profile{part}")
    (low, high), side = layout.limits, max(0.5, len(states) / 25)
    axes.set(xlim=(-side, len(states) - 1 + side), ylim=(low, high))
    levels = np.array(MaxNLocator(7, steps=[1, 2, 5, 10]).tick_values(low, high))
    axes.set_yticks(levels[(levels >= max(low, -1e-15)) & (levels <= min(high, 1 + 1e-15))])


def _annotate(axes: "Axes", layout: Layout, steps: list[Step]) -> None:
    """At each profile of the path: the number of the step, who moved, and what is remembered."""
    notes: dict[Profile, list[str]] = {}
    for k, step in enumerate(steps if len(steps) <= MAX_NAMED else ()):
        movers = "+".join(f"P{i + 1}{'?' * (i in step.blind)}" for i in step.movers) or (
            "looks" if k else "start"
        )
        memory = f"\nm = {','.join(map(str, step.memory))}" * bool(step.memory)
        notes.setdefault(step.profile, []).append(f"{k}: {movers}{memory}")
    for a, lines in notes.items():
        k, box = (
            layout.states.index(a),
            {"boxstyle": "square,pad=0.1", "fc": "white", "ec": "none", "alpha": 0.8},
        )
        axes.annotate(
            "\n".join(lines),
            (k, layout.heights[k]),
            (0, 7),
            textcoords="offset points",
            ha="center",
            fontsize=6.5,
            bbox=box,
        )
    if any(step.blind or step.memory for step in steps):
        axes.set_xlabel(
            f"{axes.get_xlabel()}\n? marks a revision while the link is down"
            + "; m is the memory" * bool(steps[0].memory)
        )


def _tick(game: Game, profile: Profile) -> str:
    labels = (action_label(game, i, a) or str(a) for i, a in enumerate(profile))
    return ",".join(label if len(label) <= 10 else label[:9] + "…" for label in labels)
