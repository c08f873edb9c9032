"""What the kernels can say of one game: best replies, recurrent classes and stochastic potentials."""

from fractions import Fraction
from itertools import compress, product

import numpy as np

from cxsearch.concepts.impaired import Played, play_of
from cxsearch.dynamics.rules import LOGIT, Rule, parse_rule
from cxsearch.games.exact import Array, Mask, Table
from cxsearch.games.game import Game
from cxsearch.games.shapes import Profile
from cxsearch.kernels.dispatch import CLASSES, PNE, POTENTIALS, SS, sweep


def solved(game: Played, code: int, rule: Rule = LOGIT) -> Array:
    """The kernels' answer under this code, by state. The last axis runs over the memories."""
    if isinstance(game, Game) and rule == LOGIT:
        return sweep(game.payoffs[None], code).reshape(*game.shape, 1)
    return play_of(game)[0].process(rule, code in (SS, POTENTIALS)).solve(code).reshape(*game.shape, -1)


def marked(game: Played, code: int, rule: Rule = LOGIT) -> Mask:
    """The profiles that the kernels mark under this code, with some memory."""
    marks = solved(game, code, rule)
    return marks[..., 0] if marks.shape[-1] == 1 else np.asarray(marks.any(-1))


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


def abr_classes(game: Played, rule: str = "logit") -> frozenset[frozenset[Profile]]:
    """The profiles of each recurrent class."""
    labels = solved(game, CLASSES, parse_rule(rule))
    classes: dict[int, list[Profile]] = {}
    for label, state in zip(labels[labels > 0].tolist(), profiles_of(labels > 0), strict=True):
        classes.setdefault(label, []).append(state[:-1])
    return frozenset(map(frozenset, classes.values()))


def state_potentials(game: Played, rule: Rule) -> Table:
    """By profile, and then by memory. Under `mistakes` they count mistakes, and otherwise payoff."""
    unit = Fraction(1) if rule.choice.by_best_replies else play_of(game)[1]
    return Table(solved(game, POTENTIALS, rule), unit)


def stochastic_potential(game: Played, rule: str = "logit") -> Table:
    """Each profile's least resistance of a tree rooted there, less the minimum over all."""
    table = state_potentials(game, parse_rule(rule))
    return Table(table.numerators.min(-1), table.unit)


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
