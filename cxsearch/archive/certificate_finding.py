"""A price of anarchy as its file holds it: multipliers that prove it, and a game that meets it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from cxsearch.archive.entry import TEXT, Entry, check_head, class_of, conform, number, reading
from cxsearch.errors import InputError
from cxsearch.formats import json_structure
from cxsearch.formats.json_game import structure_json, to_json
from cxsearch.games import exact
from cxsearch.games.game import Game
from cxsearch.games.links import parse_hide
from cxsearch.games.shapes import parse_players
from cxsearch.games.space import Space
from cxsearch.games.structured_class import StructuredClass
from cxsearch.games.structures.design import Design, Users
from cxsearch.problem.anarchy import Price, Step
from cxsearch.problem.conclusions import priced
from cxsearch.problem.results import Extremum

# With more players, the tables would be most of the file and of its check.
_TABULATED = 8
_LAYOUT = {
    "scope": {"class": str, "players": int, "hide": str, "evaluator": str},
    "value": TEXT,
    "certificate": {"multipliers": list, "steps": list, "every_rule": dict | None},
    "game": dict,
    "provenance": {"command": str, "seed": int | None},
}


def price_json(price: Price) -> dict[str, Any]:
    every_rule = price.design and {
        "basis": price.design[0],
        "resources": [[*users, str(value)] for users, value in price.design[1].worst.items()],
    }
    return {
        "value": exact.text(price.value),
        "certificate": {
            "multipliers": list(map(str, price.multipliers)),
            "steps": [[name, *about, str(multiplier)] for name, about, multiplier in price.steps],
            "every_rule": every_rule,
        },
        "game": to_json(price.game)
        if price.game and price.players <= _TABULATED
        else structure_json(price.structure),
    }


@dataclass(frozen=True, eq=False)
class CertificateFinding(Entry):
    @classmethod
    def parse(cls, path: Path, document: Any) -> "CertificateFinding":
        check_head(path, document)
        with reading(path):
            conform(document, _LAYOUT)
            scope = document["scope"]
            space = Space(
                class_of(scope), (2,) * parse_players(scope["players"])[0], None, parse_hide(scope["hide"])
            )
            return cls(path, "certificate", space, number(document["value"]), document)

    @property
    def shapes_text(self) -> str:
        return self.space.all_shapes_text

    @cached_property
    def price(self) -> Price:
        given = self.document["certificate"]
        with reading(self.path):
            structure = json_structure.from_json(self.document["game"])
            if structure is None or structure.shape != self.space.shape:
                raise InputError("the game does not have two actions for each player")
            try:
                steps = tuple(
                    Step(name, tuple(about), exact.rational(y)) for name, *about, y in given["steps"]
                )
                price = Price(
                    self.space.links,
                    self.value,
                    tuple(map(exact.rational, given["multipliers"])),
                    structure,
                    steps,
                )
                if not (rule := given["every_rule"]):
                    return price
                worst = {Users(*users): exact.rational(value) for *users, value in rule["resources"]}
                return replace(price, design=(rule["basis"], Design(None, None, worst)))
            except (KeyError, TypeError, ValueError):
                raise InputError("the certificate cannot be read") from None

    @property
    def game(self) -> Game:
        return Game.from_structure(self.price.structure)

    @property
    def result(self) -> Extremum:
        return priced(self.question_on(self.space), self.price)

    def differences(self) -> Iterator[str]:
        """The multipliers are the checker's to verify."""
        game_class = self.space.game_class
        if not (isinstance(game_class, StructuredClass) and game_class.adopt(self.price.structure)):
            yield f"the game is not in the class {game_class}"
        elif fault := self.price.fault():
            yield fault

    @property
    def shows(self) -> str:
        return "unbounded" if self.value is None else f"{self.sense.extremum} {self.value}, attained"
