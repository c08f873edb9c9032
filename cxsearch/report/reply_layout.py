"""Which states a picture of the best-reply graph shows, where they stand, and how its arrows bend."""

from dataclasses import dataclass, field

import numpy as np

from cxsearch.concepts.definitions.abr import ABR
from cxsearch.concepts.definitions.ss import SS
from cxsearch.concepts.descent import Step
from cxsearch.concepts.impaired import Played
from cxsearch.concepts.quality import Failure
from cxsearch.concepts.revisions import Revisions
from cxsearch.concepts.solutions import best_replies, profiles_of
from cxsearch.dynamics.rules import Rule
from cxsearch.games.exact import Array, Mask
from cxsearch.games.game import Game
from cxsearch.games.shapes import Profile

MAX_WHOLE = 18
"""A game with more profiles is drawn in part: the path from the optimum, and the recurrent states."""
MAX_NAMED = 28
MAX_ARROWS = 60
_MAX_RECURRENT = 8
_MAX_UNTANGLED = 60
_BENDS = (-0.08, 0.08, -0.16, 0.16, -0.25, 0.25, -0.35, 0.35)

Edge = tuple[Profile, Profile]


@dataclass(frozen=True)
class Layout:
    """What both panels share, so that the eye can compare them."""

    states: list[Profile]
    heights: list[float]
    before: set[Edge]
    after: set[Edge]
    bends: dict[Edge, float] = field(default_factory=dict)
    """Empty if there are too many states for arrows."""

    @property
    def limits(self) -> tuple[float, float]:
        low, high = min(self.heights), max(self.heights)
        margin = (high - low if high - low > 1e-12 else 1) * 0.12
        return low - margin, high + margin


def lay_out(failure: Failure, played: Played, steps: list[Step]) -> Layout:
    game, states = failure.game, _states(failure, steps)
    before, after = (_edges(x, failure.dynamics.rule, states) for x in (game, played))
    height = {a: float(game.welfare[a]) for a in states}
    if len(states) <= MAX_NAMED and 0 < len(before | after) <= _MAX_UNTANGLED:
        states = _untangled(states, {step.profile for step in steps}, height, [before, after])
    layout = Layout(states, [height[a] for a in states], before, after)
    if len(states) <= MAX_ARROWS:
        layout.bends.update(_bends(layout, before | after))
    return layout


def _states(failure: Failure, steps: list[Step]) -> list[Profile]:
    """From left to right: the path, with the other states set among its own by falling welfare."""
    game, w = failure.game, failure.game.welfare.numerators
    path, rule = list(dict.fromkeys(step.profile for step in steps)), failure.dynamics.rule
    if game.profiles <= MAX_WHOLE:
        others = list(np.ndindex(game.shape))
    else:
        sets = [
            game.optima,
            *(m for c in (SS.under(rule), ABR.under(rule)) for m in (failure.nominal[c], failure.states(c))),
        ]
        others = [a for mask in sets if mask is not None for a in _extremes(game, mask)]
        # Where the mover would have gone before the failure, without which she would seem content to stay.
        for a, i in ((step.profile, i) for step in steps if step.new for i in step.movers):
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


def _edges(game: Played, rule: Rule, states: list[Profile]) -> set[Edge]:
    """The moves without resistance among these profiles, with any memory."""
    edges: set[Edge] = set()
    if not isinstance(game, Game) or ABR.under(rule) != ABR:
        moves = Revisions(game, rule)
        count, shown = moves.states.memories, {int(np.ravel_multi_index(a, game.shape)): a for a in states}
        starts = () if moves.too_many else ((a, a * count + m) for a in shown for m in range(count))
        pairs = ((a, x.target // count) for a, state in starts for x in moves.leaving(state, mistakes=False))
        return {(shown[a], shown[b]) for a, b in pairs if a != b and b in shown}
    for i, best in enumerate(best_replies(game)):
        lines: dict[Profile, list[Profile]] = {}
        for a in states:
            lines.setdefault(a[:i] + a[i + 1 :], []).append(a)
        edges |= {(a, b) for line in lines.values() for b in line if best[b] for a in line if a != b}
    return edges


def _untangled(
    states: list[Profile], path: set[Profile], height: dict[Profile, float], panels: list[set[Edge]]
) -> list[Profile]:
    """The states off the path, moved one by one to wherever the arrows cross least and are shortest."""
    lines = [sorted({(min(edge), max(edge)) for edge in edges}) for edges in panels if edges]

    def tangle(order: list[Profile]) -> float:
        spot, total = {a: complex(k, height[a]) for k, a in enumerate(order)}, 0.0
        for own in lines:
            p, q = (np.array([spot[edge[end]] for edge in own]) for end in (0, 1))
            sides = [((x - p[:, None]) * (q - p).conj()[:, None]).imag for x in (p, q)]
            straddles = sides[0] * sides[1] < -1e-18
            total += (straddles & straddles.T).sum() + 2 * ((q - p).real ** 2).sum() / len(order)
        return total

    for a in [a for a in states if a not in path] * 3:
        rest = [b for b in states if b != a]
        states = min(([*rest[:k], a, *rest[k:]] for k in range(len(states))), key=tangle)
    return states


def _bends(layout: Layout, edges: set[Edge]) -> dict[Edge, float]:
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
