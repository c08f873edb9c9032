"""The best-reply graph before and after a failure, with welfare as height."""

from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from cxsearch.concepts.quality import Failure
from cxsearch.concepts.solutions import best_replies, parse_concept, profiles_of
from cxsearch.errors import InputError
from cxsearch.evaluators import name_of
from cxsearch.exact import Array, Mask
from cxsearch.formats.atomic import PathLike, write_atomically
from cxsearch.formats.names import action_label, visible
from cxsearch.game import Game
from cxsearch.report.descent import Step, descent
from cxsearch.report.figure import COLOURS, canvas, encoded, picture_format, wrapped
from cxsearch.shapes import Profile

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_WHOLE = 27
"""A game with more profiles is drawn in part: the path from the optimum, and the recurrent states."""
_MAX_RECURRENT = 8
_MAX_ARROWS = 60

Edge = tuple[Profile, Profile]
_BLUE, _RED = COLOURS[:2]
_EDGES: dict[str, dict[str, Any]] = {
    "best reply": {"color": "0.5", "linewidth": 0.6},
    "only before": {"color": _BLUE, "linewidth": 0.9, "linestyle": (0, (4, 1.5))},
    "only after": {"color": _RED, "linewidth": 1.1},
}
_PATH: dict[str, Any] = {"color": "#FBE3A0", "linewidth": 4.5, "zorder": 0.5}
_BENDS = (-0.08, 0.08, -0.16, 0.16, -0.25, 0.25, -0.35, 0.35)
_NODES: dict[str, dict[str, Any]] = {
    "transient": {"marker": "o", "markersize": 3, "color": "0.3"},
    "recurrent": {"marker": "o", "markersize": 8, "color": "black", "markerfacecolor": "white"},
    "stochastically stable": {"marker": "*", "markersize": 6.5, "color": "black", "markeredgewidth": 0.3},
}


@dataclass(frozen=True)
class _Layout:
    """What both panels share, so that the eye can compare them."""

    states: list[Profile]
    heights: list[float]
    bends: dict[Edge, float]
    """Empty if there are too many states for arrows."""

    @property
    def limits(self) -> tuple[float, float]:
        low, high = min(self.heights), max(self.heights)
        margin = (high - low if high - low > 1e-12 else 1) * 0.12
        return low - margin, high + margin


def plot_best_replies(failure: Failure, path: PathLike, concept: str = "abr") -> None:
    """Draw both graphs as PNG, SVG or PDF. `concept` picks the set that the marked path leads to."""
    write_atomically(path, reply_picture(failure, picture_format(path), concept))


def reply_picture(failure: Failure, format: str, concept: str = "abr") -> bytes:
    if failure.reduced is None:
        raise InputError(
            "sorted dominance fails in this game, so evaluators can differ in their best replies; "
            "draw one, such as max"
        )
    game = failure.game
    steps = descent(failure, parse_concept(concept)) or []
    states = _states(failure, steps)
    before, after = _edges(game, states), _edges(failure.reduced.game, states)
    layout = _Layout(states, [float(game.welfare[a]) for a in states], {})
    if len(states) <= _MAX_ARROWS:
        layout.bends.update(_bends(layout, before | after))
    kinds = (
        {edge: "best reply" if edge in after else "only before" for edge in before},
        {edge: "best reply" if edge in before else "only after" for edge in after},
    )
    path = list(pairwise(step.profile for step in steps))
    name = "any acceptable evaluator" if failure.certified else visible(name_of(failure.evaluator))
    name = f"proxies from {name}" if failure.proxy else name
    with canvas(3.4) as figure:
        left, right = figure.subplots(1, 2, sharey=True)
        _panel(left, game, layout, kinds[0], [], failure.nominal["abr"], failure.nominal["ss"])
        _panel(right, game, layout, kinds[1], path, failure.reduced["abr"], failure.states("ss"))
        left.set(title="Before the failure", ylabel="welfare W")
        right.set_title(wrapped(f"After the failure {failure.hide}, under {name}", 56))
        used = {*kinds[0].values(), *kinds[1].values()}
        keys = [left.plot([], [], label=kind, **style)[0] for kind, style in _EDGES.items() if kind in used]
        if path:
            mistakes = any(step.resistance for step in steps)
            keys += left.plot([], [], label="path down" + ", with mistakes" * mistakes, **_PATH)
        marks = ("recurrent", "stochastically stable")
        keys += [left.plot([], [], ls="", label=kind, **_NODES[kind])[0] for kind in marks]
        spacing: dict[str, Any] = {"columnspacing": 1.2, "handlelength": 1.6, "handletextpad": 0.5}
        figure.legend(handles=keys, loc="outside lower center", ncols=6, fontsize=8.5, **spacing)
        if game.labels.title:
            figure.suptitle(wrapped(visible(game.labels.title), 100), fontsize=10)
        if failure.states("ss") is None:
            right.set_xlabel(f"{right.get_xlabel()}\nwhich class is stable depends on the evaluator")
        return encoded(figure, format)


def _states(failure: Failure, steps: list[Step]) -> list[Profile]:
    """From left to right: the path, with the other states set among its own by falling welfare."""
    game, w = failure.game, failure.game.welfare.numerators
    path = [step.profile for step in steps]
    if game.profiles <= MAX_WHOLE:
        others = list(np.ndindex(game.shape))
    else:
        sets = [w == w.max(), *(m for c in ("ss", "abr") for m in (failure.nominal[c], failure.states(c)))]
        others = [a for mask in sets if mask is not None for a in _extremes(game, mask)]
        # Where the mover would have gone before the failure, without which she would seem content to stay.
        for a, i in ((step.profile, step.mover) for step in steps if step.new and step.mover is not None):
            reply = int(game.payoffs[i][(*a[:i], slice(None), *a[i + 1 :])].argmax())
            others.append((*a[:i], reply, *a[i + 1 :]))
    states = list(path)
    floors = np.minimum.accumulate([float(game.welfare[a]) for a in path])
    rest = sorted(set(others) - set(path), key=lambda a: (-w[a], a))
    places = np.searchsorted(-floors, [-float(game.welfare[a]) for a in rest], "right")
    for place, a in reversed(list(zip(places.tolist(), rest, strict=True))):
        states.insert(place, a)
    return states


def _extremes(game: Game, mask: Mask) -> list[Profile]:
    """The members of a set, or its best and worst few."""
    members = np.flatnonzero(mask)
    ranked = members[np.argsort(game.welfare.numerators[mask], kind="stable")]
    few = np.zeros(game.shape, bool)
    few.flat[ranked[: _MAX_RECURRENT // 2]] = few.flat[ranked[-_MAX_RECURRENT // 2 :]] = True
    return profiles_of(few)


def _edges(game: Game, states: list[Profile]) -> set[Edge]:
    edges: set[Edge] = set()
    for i, best in enumerate(best_replies(game)):
        lines: dict[Profile, list[Profile]] = {}
        for a in states:
            lines.setdefault(a[:i] + a[i + 1 :], []).append(a)
        edges |= {(a, b) for line in lines.values() for b in line if best[b] for a in line if a != b}
    return edges


def _bends(layout: _Layout, edges: set[Edge]) -> dict[Edge, float]:
    """For each edge, the gentlest arc that stays in the panel and clear of the other states."""
    (low, high), count = layout.limits, len(layout.states)
    # Points as complex numbers, in units of the panel's height; the panel is about 1.4 of those wide.
    spots = (np.arange(count) + 0.5) / count * 1.4 + 1j * (np.array(layout.heights) - low) / (high - low)
    index, t = {a: k for k, a in enumerate(layout.states)}, np.linspace(0, 1, 60)[:, None]

    def clearance(a: Profile, b: Profile, bend: float) -> float:
        p, q = spots[index[a]], spots[index[b]]
        arc: Array = p + (q - p) * (t - 2j * bend * t * (1 - t))
        gaps = np.abs(arc - np.delete(spots, [index[a], index[b]]))
        return float(min(gaps.min(initial=0.05), arc.imag.min(), 1 - arc.imag.max()))

    def gentlest(a: Profile, b: Profile) -> float:
        # Bent alike, an arrow and its reverse lie on opposite sides.
        if (b, a) in edges:
            return max(_BENDS[2:], key=lambda bend: min(clearance(a, b, bend), clearance(b, a, bend)))
        return max(_BENDS, key=lambda bend: clearance(a, b, bend))

    return {(a, b): gentlest(a, b) for a, b in edges}


def _panel(
    axes: "Axes",
    game: Game,
    layout: _Layout,
    edges: dict[Edge, str],
    path: list[Edge],
    abr: Mask,
    ss: Mask | None,
) -> None:
    from matplotlib.collections import LineCollection
    from matplotlib.patches import FancyArrowPatch

    states = layout.states
    spot = {a: (k, layout.heights[k]) for k, a in enumerate(states)}
    crowded = len(states) > _MAX_ARROWS
    layers = [(sorted(e for e in edges if edges[e] == kind), style) for kind, style in _EDGES.items()]
    for own, style in [(path, _PATH), *layers]:
        if crowded:
            axes.add_collection(LineCollection([(spot[a], spot[b]) for a, b in own], **style))
            continue
        for a, b in own:
            look: dict[str, Any] = {
                "arrowstyle": "-" if style is _PATH else "-|>,head_width=0.15",
                "connectionstyle": f"arc3,rad={layout.bends.get((a, b), 0)}",
                "shrinkA": 5 if abr[a] else 2.5,
                "shrinkB": 5 if abr[b] else 2.5,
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
        range(len(states)) if len(states) <= MAX_WHOLE else np.linspace(0, len(states) - 1, 10).astype(int)
    )
    names = [_tick(game, states[k]) for k in ticks]
    axes.set_xticks(ticks, names, fontsize=8, rotation=90 if len(names) * max(map(len, names)) > 48 else 0)
    part = "" if len(states) == game.profiles else f" ({len(states):,} of {game.profiles:,} shown)"
    axes.set_xlabel(f"profile{part}")
    (low, high), side = layout.limits, max(0.5, len(states) / 25)
    axes.set(xlim=(-side, len(states) - 1 + side), ylim=(low, high))
    axes.locator_params("y", nbins=6, steps=[1, 2, 5, 10])
    axes.set_yticks([y for y in axes.get_yticks() if max(low, -1e-15) <= y <= min(high, 1 + 1e-15)])


def _tick(game: Game, profile: Profile) -> str:
    labels = (action_label(game, i, a) or str(a) for i, a in enumerate(profile))
    return ",".join(label if len(label) <= 10 else label[:9] + "…" for label in labels)
