"""Shrinking a witness: fewer players, then fewer actions, then small numbers."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from math import gcd, lcm
from typing import NamedTuple

import numpy as np

from cxsearch.errors import ShapeError
from cxsearch.games import exact
from cxsearch.games.exact import Array
from cxsearch.games.game import Game, from_arrays
from cxsearch.games.structured_class import StructuredClass
from cxsearch.lemmas.registry import ONE_CASE
from cxsearch.problem.found import Found, judged
from cxsearch.problem.question import Question, Witness
from cxsearch.proofs.query import Query
from cxsearch.runtime.budget import Budget, Undecided
from cxsearch.solvers.linear import total
from cxsearch.witnesses.embedding import select
from cxsearch.witnesses.thinning import THINNING_WORK, size_of, thinned

Pass = Callable[[Question, Witness], Iterator[Witness]]

# Up to this many profiles, CP-SAT looks afresh for a witness in small numbers.
_SOLVABLE = 36
# The work of judging one candidate: a fixed part, and a part for each profile.
_WORK, _WORK_PER_PROFILE = 2e-4, 2e-6
_GRIDS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 20, 40, 60, 100, 200, 1000, 6000)
# A claim that fails by a hair needs one of these. On so fine a grid, single steps would only creep.
_FINE_GRIDS = tuple(6 * 10**digits for digits in range(4, 20))


class Size(NamedTuple):
    """The one order in which witnesses shrink."""

    players: int
    profiles: int
    resources: int
    denominator: int
    numerators: int


def size(witness: Witness) -> Size:
    game = witness.proxy or witness.game
    tables, unit = exact.common([game.welfare, *witness.game.utilities, *game.utilities])
    entries = [exact.scalar(x) / unit for table in tables for x in np.unique(table)]
    entries += witness.game.scaled_structure.entries if witness.game.scaled_structure else []
    denominator = lcm(*(x.denominator for x in entries))
    numerators = sum(exact.scalar(abs(x.astype(object)).sum()) for x in tables) * denominator / unit
    return Size(game.players, game.profiles, size_of(witness), denominator, int(numerators))


def fewer_actions(question: Question, witness: Witness) -> Iterator[Witness]:
    shape = witness.game.shape
    whole = [list(range(k)) for k in shape]
    for i in reversed(range(question.players_needed, len(shape))):
        for action in whole[i]:
            yield select(
                witness,
                question.space.game_class,
                [[action] if j == i else own for j, own in enumerate(whole)],
                without=i,
            )
    for i, count in enumerate(shape):
        spans = [(start, count // 2) for start in (count // 2, 0) if count > 3] + [
            (a, 1) for a in range(count)
        ]
        for start, length in spans * (count > 1):
            yield select(
                witness,
                question.space.game_class,
                [own[:start] + own[start + length :] if j == i else own for j, own in enumerate(whole)],
            )


def _rebuilt(question: Question, w: Array, rest: list[Array], proxied: bool) -> Witness:
    """A game of the class from W, each player's own table, and then the proxies."""
    utilities, costs = question.space.game_class.utilities(w, rest[: w.ndim]), question.space.game_class.costs
    if not proxied:
        return Witness(from_arrays(utilities, w, costs))
    observers = {i for i, _ in question.space.links}
    proxies = [rest[w.ndim + i] if i in observers else u for i, u in enumerate(utilities)]
    return Witness(from_arrays(utilities, w, costs), from_arrays(proxies, w, costs))


def smaller_numbers(question: Question, witness: Witness) -> Iterator[Witness]:
    """Roundings to coarse grids, whole tables set to 0, and then single values moved towards 0."""
    game, game_class, proxied = witness.game, question.space.game_class, witness.proxy is not None
    (w, *rest), _ = exact.common(
        [game.welfare, *game.utilities, *(witness.proxy.utilities if witness.proxy else ())]
    )
    w, rest = w.astype(object), [x.astype(object) for x in rest]
    rest[: game.players] = [game_class.own_table(i, w, rest[i]) for i in range(game.players)]
    entrywise = all(len(game_class.own_axes(i, w.ndim) or ()) == w.ndim for i in range(w.ndim))
    tables, top = [w, *rest], w.max()
    for grid in (grid for grid in _GRIDS + _FINE_GRIDS if grid < top):
        rounded = [(2 * grid * x + top) // (2 * top) for x in tables]
        yield _rebuilt(question, rounded[0], rounded[1:], proxied)
    step = gcd(*(int(x) for table in tables for x in table.flat))
    for k, table in enumerate(tables):
        # Equal entries move together too, which keeps g_i constant along its lines and keeps ties.
        places = [np.ones(table.shape, bool)] + [table == x for x in set(table.flat) if x]
        if k == 0 or entrywise:
            places += [np.arange(table.size).reshape(table.shape) == a for a in np.flatnonzero(table)]
        for place in places:
            for lowered in [0 * table] + [table - step * np.sign(table)] * (top <= step * _GRIDS[-1]):
                changed = [np.where(place, lowered, x) if n == k else x for n, x in enumerate(tables)]
                yield _rebuilt(question, changed[0], changed[1:], proxied)


def smaller_entries(question: Question, witness: Witness) -> Iterator[Witness]:
    """The same for a structure. Under a family the proxies would have to follow, so there it stays."""
    structure = witness.game.scaled_structure
    assert structure is not None
    entries = [] if witness.proxy else structure.entries
    top = max(entries, default=0)
    changes = [[Fraction(round(x * grid / top)) for x in entries] for grid in _GRIDS if top]
    levels = sorted({Fraction(0), *entries})
    changes += [[lower if x == level else x for x in entries] for lower, level in pairwise(levels)]
    for changed in (changed for changed in changes if any(changed)):
        yield Witness(Game.from_structure(structure.with_entries(changed).pruned()))


def _on_coarsest_grid(budget: Budget, question: Question, denominator: int) -> Witness | None:
    """What CP-SAT finds afresh on grids coarser than the witness's."""
    from cxsearch.solvers.cpsat_grid import Grid

    with suppress(Undecided):
        own = budget.aside(1)
        query = Query(question, own, ONE_CASE)
        for grid in (grid for grid in _GRIDS if grid < denominator):
            if witness := query.find(Grid(query.model, grid, objective=total(query.unknowns.welfare))):
                return witness
    return None


def _descend(budget: Budget, question: Question, found: Found, candidates: Pass) -> Found:
    """Take the first candidate that is smaller and no worse, for as long as there is one."""
    least, pending = size(found.witness), candidates(question, found.witness)
    while not budget.spent and (witness := next(pending, None)):
        budget.work -= _WORK + witness.game.profiles * _WORK_PER_PROFILE
        smaller = _judged(question, witness, found.engine) if size(witness) < least else None
        if smaller and smaller.value <= found.value:
            found, least, pending = smaller, size(witness), candidates(question, witness)
    return found


def _judged(question: Question, witness: Witness, engine: str) -> Found | None:
    try:
        return judged(question.at(witness.game.shape), witness, engine)
    except ShapeError:
        return None
    except (IndexError, ValueError):
        # A Python predicate may be written for one shape, and then it rules out the others.
        if question.encodable or witness.game.shape == question.space.shape:
            raise
        return None


def shrink(budget: Budget, question: Question, found: Found, keep_shape: bool) -> Found:
    """A witness of a claim that no single step makes smaller, as far as the budget goes."""

    def trim(found: Found) -> Found:
        return found if keep_shape else _descend(budget, question, found, fewer_actions)

    found = trim(found)
    question = question.at(found.witness.game.shape)
    if question.encodable and question.space.profiles <= _SOLVABLE:
        witness = _on_coarsest_grid(budget, question, size(found.witness).denominator)
        if witness and size(witness) < size(found.witness):
            found = replace(found, witness=witness)
    if not isinstance(question.space.game_class, StructuredClass):
        return trim(_descend(budget, question, found, smaller_numbers))
    return trim(
        _descend(budget, question, thinned(budget.aside(THINNING_WORK), question, found), smaller_entries)
    )
