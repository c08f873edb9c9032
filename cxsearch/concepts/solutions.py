"""What the kernels can say of one game: best replies, recurrent classes and stochastic potentials."""

from itertools import compress, product

import numpy as np

from cxsearch.games.exact import Array, Mask, Table
from cxsearch.games.game import Game
from cxsearch.games.shapes import Profile
from cxsearch.kernels.dispatch import CLASSES, PNE, POTENTIALS, sweep


def marked(game: Game, code: int) -> Mask:
    """The set that the kernels mark under this code."""
    mask: Mask = sweep(game.payoffs[None], code)[0]
    return mask


def profiles_of(mask: Mask) -> list[Profile]:
    """The marked profiles, in order."""
    if 4 * np.count_nonzero(mask) > mask.size:
        return list(compress(product(*map(range, mask.shape)), mask.ravel().tolist()))
    return list(
        zip(*(axis.tolist() for axis in np.unravel_index(np.flatnonzero(mask), mask.shape)), strict=True)
    )


def class_labels(game: Game) -> Array:
    """The number of each state's recurrent class, from 1; transient states have 0."""
    return sweep(game.payoffs[None], CLASSES)


def abr_classes(game: Game) -> frozenset[frozenset[Profile]]:
    """The recurrent classes, one by one."""
    labels = class_labels(game)
    classes: dict[int, list[Profile]] = {}
    for label, profile in zip(labels[labels > 0].tolist(), profiles_of(labels > 0), strict=True):
        classes.setdefault(label, []).append(profile)
    return frozenset(map(frozenset, classes.values()))


def stochastic_potential(game: Game) -> Table:
    """Each state's least resistance of a tree rooted there, less the minimum over all states."""
    return Table(sweep(game.payoffs[None], POTENTIALS), game.unit)


def best_replies(game: Game) -> list[Mask]:
    """For each player, the profiles at which she plays a best reply."""
    return [u == u.max(i, keepdims=True) for i, u in enumerate(game.payoffs)]


def weakly_acyclic(game: Game) -> bool:
    """Whether a best-reply path leads from every profile to an equilibrium (Section VII)."""
    labels = class_labels(game)
    return bool(np.isin(np.arange(1, labels.max() + 1), labels[marked(game, PNE)]).all())


def best_reply_paths_end(game: Game) -> bool:
    """Whether every best-reply path is finite. A move to a tied best reply is a step (Section VII)."""
    best = best_replies(game)
    if any((b.sum(i) > 1).any() for i, b in enumerate(best)):
        return False
    # Peel off the states whose moves all lead to peeled states; a cycle is never peeled.
    index = np.arange(game.profiles).reshape(game.shape)
    moves = np.array(
        [np.broadcast_to((index * b).sum(i, keepdims=True), game.shape) for i, b in enumerate(best)]
    )
    moves, stays = moves.reshape(game.players, -1), np.reshape(best, (game.players, -1))
    left, ended = index.ravel(), np.zeros(game.profiles, bool)
    while (ready := (ended[moves[:, left]] | stays[:, left]).all(0)).any():
        ended[left[ready]] = True
        left = left[~ready]
    return not len(left)


def improvement_paths_end(game: Game) -> bool:
    """Whether every path on which each mover gains is finite: the finite improvement property."""
    if game.potential is not None:
        return True
    # Peel off the states from which no move gains and leads to a state that is left.
    left, lowest = np.ones(game.shape, bool), game.payoffs.min()
    while True:
        settled = (np.where(left, u, lowest).max(i, keepdims=True) <= u for i, u in enumerate(game.payoffs))
        if not (ready := np.logical_and.reduce([left, *settled])).any():
            return not left.any()
        left &= ~ready
