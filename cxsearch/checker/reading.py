"""The numbers, tables, links and expressions of a finding, and how one is rejected."""

import ast
import json
import re
from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any

Table = list[Fraction]
States = frozenset[int]
Shape = tuple[int, ...]
Links = tuple[tuple[int, Shape], ...]  # each observer with the players hidden from her, counted from 0


class Rejected(Exception):
    """The finding is false or malformed."""


def require(condition: object, message: str) -> None:
    if not condition:
        raise Rejected(message)


@lru_cache(4096)
def number(text: str) -> Fraction:
    """An integer, a decimal or a quotient of them. A long exponent would take forever to write out."""
    text = text.replace("_", "")
    exponents = map(int, re.findall(r"[eE][-+]?(\d+)", text))
    require(len(text) < 10**5 and max(exponents, default=0) <= 2000, "a number is too long")
    top, slash, bottom = text.partition("/")
    return Fraction(top) / Fraction(bottom) if slash else Fraction(top)


def table(nested: Any, shape: Shape, entry: Callable[[str], Fraction] = number) -> Table:
    entries = [nested]
    for count in shape:
        require(all(type(row) is list and len(row) == count for row in entries), "a table has another shape")
        entries = [x for row in entries for x in row]
    return list(map(entry, entries))


def links(text: str, players: int) -> Links:
    hidden = defaultdict(set)
    for word in re.split(r"[\s,;]+", ":".join(part.strip() for part in text.lower().split(":"))):
        if word == "none":
            continue
        observers, others = (range(players) if end == "all" else [int(end) - 1] for end in word.split(":"))
        pairs = [(i, j) for i in observers for j in others if i != j]
        require(
            pairs and all(0 <= k < players for k in (*observers, *others)), f"the game has no link {word}"
        )
        for i, j in pairs:
            hidden[i].add(j)
    return tuple((i, tuple(sorted(hidden[i]))) for i in sorted(hidden))


@lru_cache(256)
def syntax(source: str) -> ast.expr:
    require(
        len(source) <= 10_000 and re.fullmatch(r'[ -"$-~]+', source), "a text is too long, or not plain ASCII"
    )
    return ast.parse(source, mode="eval").body


def integer(x: Any) -> int:
    require(type(x) is Fraction and x.denominator == 1, "a whole number is missing")
    return int(x)


def text(value: Fraction | None) -> str | None:
    return None if value is None else str(value)


def compare(place: str, recorded: Any, derived: Any) -> None:
    if isinstance(derived, dict):
        for key in derived:
            compare(f"{place}.{key}", recorded[key], derived[key])
    elif recorded != derived:
        raise Rejected(f"{place}: expected {json.dumps(recorded):.200}, actual {json.dumps(derived):.200}")
