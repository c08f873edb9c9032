"""Shapes: how many actions each player has."""

import re
from collections.abc import Iterable, Sequence
from math import prod
from numbers import Integral
from typing import Any

from cxsearch.errors import InputError, LimitError, brief, whole_number

Shape = tuple[int, ...]
Profile = tuple[int, ...]
ShapeLike = str | Iterable[int]
Shapes = ShapeLike | Iterable[ShapeLike]

MAX_PLAYERS = 24
MAX_AGENTS = 100
"""The most players where no table is made."""
MAX_PROFILES = 20_000_000
MAX_SOLVER_PROFILES = 5_000
MAX_SEARCH_PROFILES = 20_000
"""The most that is sampled, annealed, shrunk or archived as a table."""


def parse_shape(shape: ShapeLike) -> Shape:
    """Read `2x2x2`, `2X2X2`, `2×2×2`, `2,2,2` or a sequence of counts, and hold it to the limits."""
    if isinstance(shape, str):
        words = re.split(r"\s*[xX×,*]\s*|\s+", shape.strip().strip("()[]"))
        counts = [int(word) if word.isdecimal() and len(word) < 100 else 0 for word in words]
    else:
        given = shape if isinstance(shape, Iterable) else ()
        counts = [int(k) if isinstance(k, Integral) else 0 for k in given]
    if not counts or min(counts) < 1:
        raise InputError(f"shape {brief(shape)}: give each player one action or more, as in 2x2x2")
    check_size(tuple(counts))
    return tuple(counts)


def check_size(shape: Shape, limit: int = MAX_PROFILES, job: str = "analysis") -> None:
    """Refuse a shape that is too large for `job`, before anything of that size is allocated."""
    if len(shape) > MAX_PLAYERS:
        raise LimitError(f"{len(shape)} players asked for; the limit is {MAX_PLAYERS} players")
    if prod(shape) > limit:
        raise LimitError(
            f"shape {shape_text(shape)} has {prod(shape):,} profiles; the limit for {job} is {limit:,}"
        )


def shape_text(shape: Iterable[int]) -> str:
    return "x".join(map(str, shape))


def shapes_text(shapes: Sequence[Shape], shown: int | None = 12) -> str:
    rest = f" and {len(shapes) - shown:,} more" if shown and len(shapes) > shown else ""
    return ", ".join(map(shape_text, shapes[:shown])) + rest or "none"


def fits(small: Shape, large: Shape) -> bool:
    """Whether `large` comes from `small` by adding actions, and players at the end."""
    return len(small) <= len(large) and all(a <= b for a, b in zip(small, large, strict=False))


def parse_shapes(shapes: Shapes | None) -> tuple[Shape, ...]:
    """One shape, several, or none."""
    given: list[Any] = [] if shapes is None else [shapes] if isinstance(shapes, str | int) else list(shapes)
    return tuple(
        dict.fromkeys(map(parse_shape, [given] if given and isinstance(given[0], Integral) else given))
    )


def parse_players(players: int | Iterable[int] | None) -> tuple[int, ...]:
    """One number of players, several, or none."""
    given = (
        ()
        if players is None
        else players
        if isinstance(players, Iterable) and not isinstance(players, str)
        else [players]
    )
    counts = tuple(sorted({whole_number(count, "players") for count in given}))
    if counts and counts[-1] > MAX_AGENTS:
        raise LimitError(f"{counts[-1]:,} players asked for; the limit is {MAX_AGENTS}")
    return counts


def check_players(named: Sequence[Shape], players: Sequence[int]) -> None:
    if players and any(len(shape) not in players for shape in named):
        counts = " or ".join(map(str, players))
        raise InputError(f"a shape is named that does not have {counts} players; leave out one of the two")


def shapes_to_search(named: Sequence[Shape], most: int | None, default: int, players: int) -> list[Shape]:
    """The named shapes, or else all that have the players; within `most` profiles, and smallest first."""
    most = None if most is None else whole_number(most, "max_profiles")
    if named:
        shapes = sorted(named, key=prod)
        if most is not None and prod(shapes[-1]) > most:
            raise InputError(
                f"shape {shape_text(shapes[-1])} has over {most} profiles; leave out one of the two"
            )
    else:
        players = max(players, 2)
        shapes = shapes_up_to(max(default, 2**players) if most is None else most, players)
    if not shapes:
        raise InputError(f"no shape asked for has at most {most} profiles; raise that bound")
    return shapes


def shapes_up_to(most: int, named: int) -> list[Shape]:
    """Every shape of `named` players or more, with two actions or more each and at most `most` profiles.

    They come smallest first. The players after the named ones are alike, so their counts come in one order.
    """
    if most > MAX_SOLVER_PROFILES:
        raise LimitError(f"shapes up to {most:,} profiles asked for; the limit is {MAX_SOLVER_PROFILES:,}")
    shapes: list[Shape] = [()]
    for shape in shapes:
        room = most // prod(shape)
        shapes += [(*shape, k) for k in range(2, 1 + (min(room, shape[-1]) if len(shape) > named else room))]
    return sorted((s for s in shapes if len(s) >= named), key=lambda s: (prod(s), len(s), [-k for k in s]))
