"""A structure as rows of text, which the terminal, HTML and LaTeX all lay out."""

from collections.abc import Callable
from typing import Any

import numpy as np

from cxsearch.games.structures.resources import Resources
from cxsearch.games.structures.set_functions import SetFunction
from cxsearch.games.structures.structure import Structure
from cxsearch.text import visible

Rows = tuple[tuple[str, ...], ...]
Listing = tuple[str, Rows]
"""A sentence, and a table whose first row names its columns."""

_MOST_ROWS, _MOST_NAMES = 120, 40


def listings(structure: Structure, text: Callable[[Any], str] = str) -> list[Listing]:
    if isinstance(structure, Resources):
        return _resources(structure, text)
    assert isinstance(structure, SetFunction)
    return [_partial_profiles(structure, text)]


def _cut(rows: list[tuple[str, ...]]) -> Rows:
    more = [(f"{len(rows) - _MOST_ROWS:,} more", *["…"] * (len(rows[0]) - 1))] * (len(rows) > _MOST_ROWS)
    return (*rows[:_MOST_ROWS], *more)


def _resources(game: Resources, text: Callable[[Any], str]) -> list[Listing]:
    rules, several = game.rules, len(game.rules.bases) > 1
    values = [("resource", *(f"times {visible(basis)}" if several else "value" for basis in rules.bases))]
    values += [(visible(game.name(r)), *map(text, own)) for r, own in enumerate(game.values)]
    what = "the latency" if game.costs else "the welfare"
    basis = f"{what} of k users is " + (
        "the sum of these" if several else f"its value times {visible(rules.bases[0])}"
    )

    def action(members: tuple[int, ...]) -> str:
        names = [visible(game.name(r)) for r in members[:_MOST_NAMES]]
        return "{" + ", ".join(names + ["…"] * (len(members) > _MOST_NAMES)) + "}"

    width = min(max(game.shape), _MOST_NAMES)
    busy = [(i, own) for i, own in enumerate(game.actions) if any(own) or len(game.actions) < 5]
    actions = [("agent", *(f"action {a}" for a in range(width)))]
    actions += [(str(i + 1), *map(action, own[:width]), *[""] * (width - len(own))) for i, own in busy]
    idle = f"; the other {len(game.actions) - len(busy)} agent(s) use nothing" * (
        len(busy) < len(game.actions)
    )
    utility = "; ".join(x if len(x) < 80 else f"{x[:70]}…" for x in map(visible, rules.utilities))
    return [
        (f"Resources, on each of which {basis}:", _cut(values)),
        (f"Actions, with the utility {utility}{idle}:", _cut(actions)),
    ]


def _partial_profiles(game: SetFunction, text: Callable[[Any], str]) -> Listing:
    players, entries = len(game.shape), np.fromiter(game.entries, object)
    tables = [game.partial_table(entries, i) for i in (None, *range(players if game.shares else 0))]
    rows = [("profile", "W", *(f"U{i}" for i in range(1, len(tables))))]
    for a in np.ndindex(game.partial.shape):
        actions = ("–" if x == count else str(x) for x, count in zip(a, game.shape, strict=True))
        rows.append((f"({', '.join(actions)})", *(text(table[a]) for table in tables)))
    return "W of the actions played, where – is an absent agent; the JSON has W of every set:", _cut(
        rows[:-1]
    )
