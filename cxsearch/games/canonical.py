"""Games up to relabelling of each player's actions. The players keep their places.

Actions are coloured by the outcomes and the colours that they meet, until the colours stop splitting. Colours
are hashes, so they only ever rule a match out: one is accepted when the tables agree entry by entry.
"""

from dataclasses import dataclass
from functools import cached_property, reduce
from hashlib import sha256

import numpy as np

from cxsearch.games import exact
from cxsearch.games.exact import Array
from cxsearch.games.game import Game


@dataclass(frozen=True, eq=False)
class _Pattern:
    """A game with its outcomes numbered, and with one action for each set of identical ones."""

    table: Array
    marks: tuple[Array, ...]
    """For each action, how many it stands for; or a negative number of its own, once it is pinned."""

    @cached_property
    def colours(self) -> list[Array]:
        axes, outcomes = range(self.table.ndim), _mix(self.table)
        colours, count = [_mix(marks) for marks in self.marks], 0
        while count < (count := sum(len(np.unique(own)) for own in colours)):
            cells = _mix(outcomes + reduce(lambda x, own: _mix(np.add.outer(_mix(x), own)), colours))
            colours = [_mix(colours[i] + cells.sum(tuple(j for j in axes if j != i))) for i in axes]
        return colours

    def pin(self, player: int, action: int) -> "_Pattern":
        marks = [own.copy() for own in self.marks]
        marks[player][action] = min(0, marks[player].min()) - 1
        return _Pattern(self.table, tuple(marks))


def fingerprint(game: Game) -> str:
    """Equal for games that are the same up to relabelling. Very regular games can share one and differ."""
    outcomes, pattern = _pattern(game)
    colours = [sorted(own.tolist()) for own in pattern.colours]
    return sha256(repr((game.shape, outcomes, colours)).encode()).hexdigest()[:32]


def same_up_to_relabelling(a: Game, b: Game) -> bool:
    """Whether renaming actions turns the normalised W and utilities of `a` into those of `b`."""
    if a.shape != b.shape:
        return False
    (ours, one), (theirs, two) = _pattern(a), _pattern(b)
    return ours == theirs and one.table.shape == two.table.shape and _match(one, two) is not None


def _pattern(game: Game) -> tuple[object, _Pattern]:
    """The distinct outcomes in order, and the game in terms of their numbers."""
    values, ranks, marks = [], [], []
    for entries in (game.welfare.numerators, *game.payoffs):
        distinct, rank = np.unique(entries.ravel(), return_inverse=True)
        normalised = (exact.scalar(x) / game.unit for x in distinct.tolist())
        # Python refuses to write a very long integer in decimal.
        values.append([f"{x.numerator:x}/{x.denominator:x}" for x in normalised])
        ranks.append(rank)
    outcomes, table = np.unique(np.stack(ranks, 1), axis=0, return_inverse=True)
    table = table.reshape(game.shape)
    for i in range(game.players):
        table, counts = np.unique(table, axis=i, return_counts=True)
        marks.append(counts)
    return (values, outcomes.tolist()), _Pattern(table, tuple(marks))


def _mix(values: Array) -> Array:
    """The finaliser of SplitMix64."""
    x = values.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        x = (x ^ (x >> np.uint64(shift))) * np.uint64(factor)
    mixed: Array = x ^ (x >> np.uint64(31))
    return mixed


def _match(a: _Pattern, b: _Pattern) -> list[Array] | None:
    """For each player, the action of `b` that answers to each action of `a`, if there is such a map."""
    images, ties = [], []
    for i, (ours, theirs) in enumerate(zip(a.colours, b.colours, strict=True)):
        images.append(np.argsort(theirs, kind="stable")[np.argsort(np.argsort(ours, kind="stable"))])
        if (theirs[images[i]] != ours).any():
            return None
        _, firsts, sizes = np.unique(np.where(a.marks[i] > 0, ours, 0), return_index=True, return_counts=True)
        ties += [(k, i, x) for x, k in zip(firsts, sizes, strict=True) if k > 1 and a.marks[i][x] > 0]
    marked = zip(a.marks, b.marks, images, strict=True)
    if (b.table[np.ix_(*images)] == a.table).all() and all(
        (m[image] == own).all() for own, m, image in marked
    ):
        return images
    if not ties:
        return None
    _, i, x = min(ties)
    pinned, orbit = a.pin(i, x), np.arange(len(b.marks[i]))
    failed: dict[int, _Pattern] = {}
    for y in np.flatnonzero(b.colours[i] == a.colours[i][x]).tolist():
        if orbit[y] in orbit[list(failed)]:
            continue
        # What a symmetry of b maps a failed choice to fails too. Trying each again would take factorial time.
        choice = b.pin(i, y)
        if symmetry := next(filter(None, (_match(other, choice) for other in failed.values())), None):
            for source, target in enumerate(symmetry[i]):
                orbit[orbit == orbit[source]] = orbit[target]
        elif found := _match(pinned, choice):
            return found
        else:
            failed[y] = choice
    return None
