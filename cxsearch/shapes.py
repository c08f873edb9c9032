"""Shapes: how many actions each player has."""

import re
from collections.abc import Iterable, Iterator
from itertools import count
from math import prod
from numbers import Integral

from cxsearch.errors import InputError, LimitError, brief

Shape = tuple[int, ...]
Profile = tuple[int, ...]
ShapeLike = str | Iterable[int]

MAX_PLAYERS = 24
MAX_PROFILES = 20_000_000
MAX_SOLVER_PROFILES = 5_000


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


def fits(small: Shape, large: Shape) -> bool:
    """Whether `large` comes from `small` by adding actions, and players at the end."""
    return len(small) <= len(large) and all(a <= b for a, b in zip(small, large, strict=False))


def smallest_first(players: int = 2, named: int = 2) -> Iterator[Shape]:
    """Every shape with at least `players` players, each with two actions or more, by size.

    The players after the first `named` are interchangeable, so their counts come in one order only.
    """
    for size in count(2**players):
        for shape in sorted(_factorings(size), key=lambda s: (len(s), [-k for k in s])):
            if len(shape) >= players and list(shape[named:]) == sorted(shape[named:], reverse=True):
                yield shape


def _factorings(size: int) -> Iterator[Shape]:
    if size == 1:
        yield ()
    for first in range(2, size + 1):
        if size % first == 0:
            yield from ((first, *rest) for rest in _factorings(size // first))
