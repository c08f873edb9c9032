"""The JSON game: `{"format": "cxsearch-game/1", "welfare": T, "utilities": [T, ...]}`, and its labels.

A game with costs or a structure has the format 2, which a reader of the first would misread.
"""

import json
import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

import numpy as np

from cxsearch.errors import InputError, LimitError, brief, unknown
from cxsearch.formats import json_structure
from cxsearch.formats.atomic import FINDING_FORMAT
from cxsearch.formats.numerals import compact, has_digits
from cxsearch.games import exact
from cxsearch.games.game import Game, Labels
from cxsearch.games.rounding import Numeral, without_noise
from cxsearch.games.structures.resources import Resources
from cxsearch.games.structures.structure import Structure

FORMAT, STRUCTURED_FORMAT = FORMATS = "cxsearch-game/1", "cxsearch-game/2"
_KEYS = ("format", "welfare", "utilities", "payoffs", "title", "players", "actions")
NO_SINGLE_GAME = {
    "proof": "this finding is a proof, which is about all games of its shapes and not one",
    "formula": "this finding is a formula, whose games depend on ε; `findings show` prints them",
    "construction": "this finding is a construction, which holds no table; `findings export` writes one",
}


def to_json(game: Game) -> dict[str, Any]:
    return beside_tables(game) | {
        "welfare": game.welfare.strings(),
        "utilities": [u.strings() for u in game.utilities],
    }


def beside_tables(game: Game) -> dict[str, Any]:
    head = {"format": STRUCTURED_FORMAT, "costs": True} if game.costs else {"format": FORMAT}
    structure = structure_json(game.scaled_structure) if game.scaled_structure else {}
    return head | labels_to_json(game.labels) | structure


def structure_json(structure: Structure) -> dict[str, Any]:
    return {"format": STRUCTURED_FORMAT, **json_structure.to_json(structure)}


def labels_to_json(labels: Labels) -> dict[str, Any]:
    named = {"title": labels.title, "players": [*labels.players], "actions": [*map(list, labels.actions)]}
    return {key: value for key, value in named.items() if value}


def from_json(document: Mapping[str, Any], keep_digits: bool = True, costs: bool = False) -> Game:
    """The game of a document. Unless told otherwise it is stored data, in which nothing may change."""
    fields = _fields(document)
    return with_tables(fields, _utilities(fields), _table(fields, "welfare"), keep_digits, costs)


def _utilities(fields: Mapping[str, Any]) -> Any:
    """One table for each player, which `payoffs` gives as one table with a tuple in each cell."""
    if "payoffs" not in fields:
        return _table(fields, "utilities")
    if "utilities" in fields:
        raise InputError("give utilities or payoffs, not both")
    cells = exact.as_array(_table(fields, "payoffs"), "payoffs")
    if cells.ndim < 2 or cells.shape[-1] != cells.ndim - 1:
        raise InputError(
            "payoffs: each cell of the table needs one number for each player, as in [[[3, 3], [0, 5]]]"
        )
    return np.moveaxis(cells, -1, 0)


def with_tables(
    fields: Mapping[str, Any], utilities: Any, welfare: Any, keep_digits: bool, costs: bool
) -> Game:
    """The game of these fields and tables. Where the fields hold a structure, the tables must be its own."""
    numbers = {
        key: fields[key]
        for key in json_structure.KEYS
        if key in fields and (utilities is None or key != "values")
    }
    numbers, notes = without_noise(numbers, keep_digits)
    fields = {**fields, **numbers, **({"costs": True} if costs else {})}
    if (structure := json_structure.from_json(fields)) is None:
        costs = json_structure.are_costs(fields)
        return Game(utilities, welfare, labels=labels_from_json(fields), keep_digits=keep_digits, costs=costs)
    named = {key: x for key, x in fields.items() if key != "actions" or not isinstance(structure, Resources)}
    game = Game.from_structure(structure, labels_from_json(named), notes)
    if utilities is not None or welfare is not None:
        given = Game(utilities, welfare, keep_digits=keep_digits, costs=game.costs)
        if (given.welfare, given.utilities) != (game.welfare, game.utilities):
            raise InputError(
                "welfare and utilities are not what the rest gives; to go by the rest, delete both"
            )
    return game


def labels_from_json(fields: Mapping[str, Any]) -> Labels:
    title, players, actions = fields.get("title", ""), fields.get("players", []), fields.get("actions", [])
    if not isinstance(title, str | int):
        raise InputError(f"title {brief(title)} is not text")
    if not _names(players):
        raise InputError(f'players {brief(players)}: list their names, as in ["Row", "Column"]')
    if not isinstance(actions, list) or not all(map(_names, actions)):
        raise InputError(f'actions {brief(actions)}: list each player\'s names, as in [["A", "B"], ["C"]]')
    return Labels(str(title), tuple(map(str, players)), tuple(tuple(map(str, own)) for own in actions))


def read(data: bytes, keep_digits: bool = False, costs: bool = False) -> Game:
    """The game of a JSON game or of a finding."""
    document = parse(data)
    if (kind := str(document.get("kind"))) in NO_SINGLE_GAME and document.get("game") is None:
        raise InputError(NO_SINGLE_GAME[kind])
    inner = [value for key, value in document.items() if key.strip().lower() == "game"]
    stored = str(document.get("format")).startswith(FINDING_FORMAT)
    return from_json(
        inner[0] if inner and isinstance(inner[0], dict) else document, keep_digits or stored, costs
    )


def write(game: Game) -> bytes:
    """One line to a key and to a utility, which keeps a small game readable and a large one quick."""
    document = to_json(game)
    utilities = ",\n".join(f"    {json.dumps(u)}" for u in document.pop("utilities"))
    lines = [f'  "{key}": {json.dumps(value)},' for key, value in document.items()]
    return "\n".join(["{", *lines, '  "utilities": [', utilities, "  ]", "}\n"]).encode()


def parse(data: bytes) -> dict[str, Any]:
    """A JSON object whose decimals stay text, so that 0.1 is the decimal as written."""
    # Converting a very long integer takes quadratic time.
    if has_digits(data, 4 * exact.MAX_DIGITS):
        raise LimitError(f"a number has thousands of digits; the limit is {exact.MAX_DIGITS:,} digits")
    # Marking takes time, and only a file with long numbers needs it. In UTF-16 zero bytes part the digits.
    decimal = Numeral if has_digits(data, 15) or b"\0" in data else str
    try:
        document = json.loads(data, parse_float=decimal, parse_constant=str, object_pairs_hook=_unique)
    except json.JSONDecodeError as error:
        near = re.sub(r"\s+", " ", error.doc[max(error.pos - 15, 0) : error.pos + 15])
        raise InputError(f"line {error.lineno}: not valid JSON near {near!r}: {error.msg}") from None
    except RecursionError:
        raise InputError("the lists are nested too deeply for a game") from None
    if not isinstance(document, dict):
        raise InputError('expected a JSON object with "utilities", "payoffs" or "welfare"')
    return document


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(document := dict(pairs)) < len(pairs):
        seen: set[str] = set()
        for key, _ in pairs:
            if key in seen:
                raise InputError(f"the key {brief(key)} is given twice")
            seen.add(key)
    return document


def _fields(document: Mapping[str, Any]) -> dict[str, Any]:
    fields = _unique([(key.strip().lower(), value) for key, value in document.items()])
    if (version := str(fields.get("format") or STRUCTURED_FORMAT).strip().lower()) not in FORMATS:
        raise InputError(f"format {brief(fields['format'])} is not {' or '.join(FORMATS)}")
    known = (*_KEYS, *(json_structure.KEYS if version == STRUCTURED_FORMAT else ()))
    structured = {"values", "resources"} & fields.keys() and not {
        "welfare",
        "utilities",
        "payoffs",
    } & fields.keys()
    vital = ("basis", "utility", "costs", "values") if structured else ("welfare", "utilities")
    for key, value in fields.items():
        # Notes may stand beside the game, but a table that went unread would change it silently.
        is_table = isinstance(value, list) and any(isinstance(row, list | dict) for row in value)
        own = key in _KEYS or (
            key in known and (structured or not is_table or "actions" in fields or "sets" in fields)
        )
        if not own and (is_table or get_close_matches(key[:100], vital, 1, 0.7)):
            raise InputError(unknown("key", key, known if structured else _KEYS))
    return {key: value for key, value in fields.items() if value is not None and key in known}


def _table(fields: Mapping[str, Any], key: str) -> Any:
    value = fields.get(key)
    if not isinstance(value, list):
        return value
    entries = exact.as_array(value, key)
    if entries.ndim > 32:
        raise InputError(f"{key}: the lists are nested too deeply for a game")
    return compact(entries)


def _names(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(name, str | int) for name in value)
