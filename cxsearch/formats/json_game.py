"""The JSON game: `{"format": "cxsearch-game/1", "welfare": T, "utilities": [T, ...]}`."""

from collections.abc import Mapping
from typing import Any

from cxsearch.errors import InputError, brief
from cxsearch.game import Game

FORMAT = "cxsearch-game/1"


def to_json(game: Game) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "welfare": game.welfare.strings(),
        "utilities": [u.strings() for u in game.utilities],
    }


def from_json(document: Mapping[str, Any]) -> Game:
    if document.get("format", FORMAT) != FORMAT:
        raise InputError(f"format {brief(document['format'])} is not {FORMAT}")
    return Game(document.get("utilities"), document.get("welfare"))
