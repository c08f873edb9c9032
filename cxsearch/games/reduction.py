"""The reduced game G_f (equation 6), and what can be said of proxy payoffs."""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache

import numpy as np

from cxsearch.errors import InputError
from cxsearch.games import exact
from cxsearch.games.evaluators import Evaluator, EvaluatorLike, Family, parse_evaluator
from cxsearch.games.evaluators.absent import ABSENT, no_structure
from cxsearch.games.evaluators.single import Single
from cxsearch.games.exact import Array, Table
from cxsearch.games.game import Game
from cxsearch.games.links import HideLike, Links, hidden_from, hidden_shapes, parse_links
from cxsearch.games.shapes import Shape


def multisets(table: Array, hidden: tuple[int, ...]) -> Array:
    """The table with the hidden players' joint actions on a new last axis, and length 1 on their own."""
    seen = [1 if j in hidden else k for j, k in enumerate(table.shape)]
    return np.moveaxis(table, hidden, range(-len(hidden), 0)).reshape(*seen, -1)


def _observers(game: Game, hide: HideLike) -> dict[int, tuple[int, ...]]:
    return hidden_from(parse_links(hide, game.players))


def with_proxies(game: Game, proxies: Mapping[int, Table]) -> Game:
    """The game in which each observer (counted from 0) has her proxy table for a utility."""
    utilities = [proxies.get(i, u) for i, u in enumerate(game.utilities)]
    return Game.from_tables(
        utilities, game.welfare, game.labels, scale=game.normalisation.scale, costs=game.costs
    )


def reduce(game: Game, evaluator: EvaluatorLike = "max", hide: HideLike = "1:2") -> Game:
    """The game in which each observer applies `evaluator` to the players hidden from her. W is kept."""
    f = parse_evaluator(evaluator)
    if isinstance(f, Family):
        raise InputError(f"{f.value!r} is a family of evaluators; a reduced game needs one, such as 'max'")
    return with_proxies(game, {i: _proxy(game, f, i, hidden) for i, hidden in _observers(game, hide).items()})


def _proxy(game: Game, f: Single, i: int, hidden: tuple[int, ...]) -> Table:
    if f != ABSENT:
        return f.apply(
            Table(multisets(game.stated[i], hidden), game.unit), tuple(game.shape[j] for j in hidden)
        )
    if game.scaled_structure is None:
        raise no_structure("this game")
    return game.scaled_structure.table(i, hidden)


def remarks(evaluator: Evaluator, links: Links, shape: Shape) -> list[str]:
    """In what ways the evaluator falls short of Definition 1 on these links."""
    sizes = () if isinstance(evaluator, Family) else sorted(set(hidden_shapes(links, shape).values()))
    return list(dict.fromkeys(filter(None, (_remark(evaluator, hidden) for hidden in sizes))))


@lru_cache(256)
def _remark(evaluator: Single, hidden: Shape) -> str | None:
    return evaluator.remark(hidden)


def sorted_dominance(game: Game, hide: HideLike = "1:2") -> bool:
    """Whether Definition 1 alone fixes every observer's best replies.

    It does when, in each context, some rows have equal sorted payoffs and strictly dominate all the others.
    """
    for i, hidden in _observers(game, hide).items():
        rows = np.sort(multisets(game.payoffs[i], hidden))
        at_top = rows == rows.max(i, keepdims=True)
        if (at_top.any(-1) != at_top.all(-1)).any():
            return False
    return True


def admits(family: Family, game: Game, reduced: Game, hide: HideLike = "1:2") -> bool:
    """Whether one evaluator of `family` turns `game` into `reduced`."""
    observers = _observers(game, hide)
    if (reduced.shape, reduced.costs, reduced.welfare) != (game.shape, game.costs, game.welfare):
        return False
    by_length: dict[int, list[Array]] = {}
    for i, tables in enumerate(zip(game.utilities, reduced.utilities, strict=True)):
        (nominal, proxy), _ = exact.common(tables)
        if i not in observers:
            if (nominal != proxy).any():
                return False
            continue
        rows, proxies = np.sort(multisets(nominal, observers[i])), multisets(proxy, observers[i])
        if (proxies != proxies[..., :1]).any():
            return False
        paired = np.concatenate([rows, proxies[..., :1]], -1)
        by_length.setdefault(rows.shape[-1], []).append(paired.reshape(-1, paired.shape[-1]))
    if family is Family.PROXY:
        return True
    for parts in by_length.values():
        paired = np.concatenate(parts)
        rows, values = paired[:, :-1], paired[:, -1]
        if family is Family.BOUNDED and ((values < rows[:, 0]) | (values > rows[:, -1])).any():
            return False
        for row, value in zip(rows, values, strict=True):
            if (values[(rows == row).all(1)] != value).any() or (values[(rows < row).all(1)] >= value).any():
                return False
    return True


def aligned(reduced: Game, hide: HideLike = "1:2") -> bool:
    """Equation 21: each observer's best replies maximise W with its hidden actions maximised out."""
    for i, hidden in _observers(reduced, hide).items():
        u, w = reduced.payoffs[i], reduced.merit.max(hidden, keepdims=True)
        if ((u == u.max(i, keepdims=True)) & (w < w.max(i, keepdims=True))).any():
            return False
    return True


def mpd(game: Game, other: Game) -> Fraction:
    """The maximum pairwise difference d(G, Ĝ) of Definition 15, with each game divided by its own max W."""
    if game.shape != other.shape:
        raise InputError("mpd compares two games of one shape")
    (u, v), unit = exact.common([Table(g.payoffs, g.unit) for g in (game, other)])
    spreads = (np.ptp(u[i] - v[i], i, keepdims=True) for i in range(game.players))
    return max(exact.scalar(spread.max()) for spread in spreads) / unit
