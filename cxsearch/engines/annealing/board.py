"""A game laid out for the annealing kernels."""

from fractions import Fraction
from math import lcm
from typing import NamedTuple

import numpy as np

from cxsearch.games import exact
from cxsearch.games.classes.general import General
from cxsearch.games.classes.identical import Identical
from cxsearch.games.classes.marginal import Marginal
from cxsearch.games.classes.potential import Potential
from cxsearch.games.evaluators.weighted import Weighted
from cxsearch.games.exact import Array
from cxsearch.games.game import Game, from_arrays
from cxsearch.games.links import hidden_from
from cxsearch.games.reduction import multisets
from cxsearch.games.space import Space

IDENTICAL, MARGINAL, POTENTIAL, GENERAL = range(4)
# A compiled move changes a few entries in place, so it is written for one class. Other classes are not
# annealed.
_MOVES = {Identical(): IDENTICAL, Marginal(): MARGINAL, Potential(): POTENTIAL, General(): GENERAL}


CLASSES = tuple(_MOVES)


def can_move_in(space: Space) -> bool:
    return space.game_class in CLASSES and bool(space.links and space.coupled)


class Rules(NamedTuple):
    """What stays fixed during a run. Welfare runs from 0 to `top`, and ε is `eps`."""

    game_class: int
    top: int
    eps: int
    step: int
    """The size of a typical change to a payoff."""
    shape: Array
    strides: Array
    starts: Array
    """`starts[i, a]`: the first profile on player i's line through a."""
    links: Array
    """Those that ε binds."""
    counts: Array
    """How many profiles each player cannot tell apart; 1 for a player who sees all."""
    groups: Array
    """`groups[i, a]`: the first of those around a. The others lie at `offsets[i]` from it."""
    offsets: Array
    weights: Array
    """The evaluator, on sorted payoffs and times `scale`. With `scale` 0, sorted dominance is required."""
    scale: int


def rules(space: Space, evaluator: Weighted | None, top: int, eps: int, step: int) -> Rules:
    shape, observers = space.shape, hidden_from(space.links)
    index = np.arange(space.profiles).reshape(shape)
    blocks = [multisets(index, observers.get(i, ())) for i in range(space.players)]
    counts = np.array([block.shape[-1] for block in blocks])
    offsets, weights = np.zeros((2, space.players, counts.max()), np.int64)
    fractions = [
        evaluator.weights(k) if evaluator and i in observers else [Fraction(1)]
        for i, k in enumerate(counts.tolist())
    ]
    scale = lcm(*{w.denominator for row in fractions for w in row}) if evaluator else 0
    for i, block in enumerate(blocks):
        offsets[i, : counts[i]] = block.ravel()[: counts[i]]
        weights[i, : len(fractions[i])] = [int(w * scale) for w in fractions[i]]

    def spread(parts: list[Array]) -> Array:
        return np.array([np.broadcast_to(part, shape).ravel() for part in parts])

    return Rules(
        _MOVES[space.game_class],
        top,
        eps,
        step,
        np.array(shape),
        np.array([space.profiles // np.prod(shape[: i + 1]) for i in range(space.players)]),
        spread([index.take([0], i) for i in range(space.players)]),
        np.array(space.coupled),
        counts,
        spread([block[..., 0] for block in blocks]),
        offsets,
        weights,
        scale,
    )


def blank(space: Space, top: int, peak: int) -> Array:
    """Utilities and welfare, one row each, of a game that is worth nothing away from the profile `peak`."""
    w = np.zeros(space.shape, np.int64)
    hidden = {j for _, j in space.coupled}
    w[tuple(slice(None) if j in hidden else a for j, a in enumerate(np.unravel_index(peak, space.shape)))] = (
        top
    )
    game_class = space.game_class
    u = [w if _MOVES[game_class] == GENERAL else game_class.tied(i, w) for i in range(space.players)]
    return np.array([*u, w]).reshape(space.players + 1, -1)


def as_game(space: Space, tables: Array, lift: int) -> Game:
    """The game of these rows, with `lift` added to W so that ε is a smaller share of its maximum."""
    rows = exact.roomy(tables, lift + 2).reshape(-1, *space.shape)
    lifted = np.full((1,) * space.players, lift, rows.dtype)
    return from_arrays(
        [u + space.game_class.tied(i, lifted) for i, u in enumerate(rows[:-1])], rows[-1] + lift
    )
