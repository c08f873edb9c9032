"""A proof as read from its file: what was shown, about which games, and with which lemmas."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import prod
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cxsearch.archive.entry import TEXT, Entry, check_head, conform, number, reading, sense_of, space_of
from cxsearch.errors import InputError
from cxsearch.games import exact
from cxsearch.games.shapes import Shape, parse_shape, shapes_text
from cxsearch.games.space import Space
from cxsearch.problem.bound import ANYTHING, Bound
from cxsearch.problem.proof import Proof
from cxsearch.problem.question import Question, Witness
from cxsearch.problem.sense import Sense

if TYPE_CHECKING:
    from cxsearch.problem.results import Extremum

_LAYOUT = {
    "scope": {"class": str, "shapes": list, "epsilon": TEXT, "hide": str, "evaluator": str},
    "shows": {
        "vacuous_on": list,
        "strict": bool,
        "attained": bool | None,
    },
    "proof": {"lemmas": list, "solver": TEXT, "cross_checked": bool},
    "game": dict | None,
    "provenance": {"command": str, "seed": int | None},
}


@dataclass(frozen=True)
class Shown:
    """Of a claim, that it holds, on some shapes vacuously. Of an objective, a bound, or that no game fits.

    The numbers are those of the value that is minimised.
    """

    vacuous_on: tuple[Shape, ...] = ()
    lower_bound: Fraction | None = None
    strict: bool = False
    infimum: Fraction | None = None
    attained: bool | None = None
    sense: Sense = Sense.LEAST

    @classmethod
    def of(cls, result: "Extremum") -> "Shown":
        strict, sense = result.bound_is_strict and not result.empty, result.question.sense
        bound, extremum = map(sense.signed, (result.bound, result.extremum))
        return cls((result.shape,) * result.empty, bound, strict, extremum, result.attained, sense)

    @property
    def bound(self) -> Bound:
        """The values that no witness has."""
        return ANYTHING if self.lower_bound is None else Bound(self.lower_bound, self.strict)

    def is_broken_by(self, value: Fraction | None) -> bool:
        """For a value of the objective as the user wrote it."""
        return value is not None and self.bound.covers(self.sense.signed(value))

    def implies(self, other: "Shown") -> bool:
        """For two results on one objective and space, whether this one says all that the other does."""
        same = other.infimum in (None, self.infimum) and other.attained in (None, self.attained)
        return same and self.bound >= other.bound

    def follows_from(self, result: "Extremum") -> bool:
        return result.proof is not None and Shown.of(result).implies(self)

    @property
    def text(self) -> str:
        """For an objective."""
        if self.lower_bound is None:
            return "no game qualifies"
        sense, attained = self.sense, {True: ", attained", False: ", not attained", None: ""}[self.attained]
        if self.infimum is None:
            return (
                f"{sense.strictly_within if self.strict else sense.within} {sense.signed(self.lower_bound)}"
            )
        return f"{sense.extremum} {sense.signed(self.infimum)}{attained}"


def bounds_json(
    sense: Sense, lower_bound: Fraction | None, infimum: Fraction | None
) -> dict[str, str | None]:
    return {
        sense.bound: exact.text(sense.signed(lower_bound)),
        sense.extremum: exact.text(sense.signed(infimum)),
    }


def read_bounds(document: dict[str, Any], part: str) -> tuple[Fraction | None, Fraction | None]:
    """The reverse of `bounds_json`."""
    sense = sense_of(document)
    conform(document, {part: {sense.bound: TEXT, sense.extremum: TEXT}})
    return sense.signed(number(document[part][sense.bound])), sense.signed(
        number(document[part][sense.extremum])
    )


@dataclass(frozen=True, eq=False)
class ProofFinding(Entry):
    spaces: tuple[Space, ...]
    shown: Shown
    proof: Proof

    @classmethod
    def parse(cls, path: Path, document: Any) -> "ProofFinding":
        check_head(path, document)
        with reading(path):
            conform(document, _LAYOUT)
            scope, shows, how = document["scope"], document["shows"], document["proof"]
            spaces = [space_of(scope, x, scope["epsilon"]) for x in scope["shapes"]]
            if not spaces or not all(isinstance(name, str) for name in how["lemmas"]):
                raise InputError("a proof lists one shape or more, and its lemmas by name")
            vacuous_on, (bound, infimum) = (
                tuple(map(parse_shape, shows["vacuous_on"])),
                read_bounds(document, "shows"),
            )
            shown = Shown(vacuous_on, bound, shows["strict"], infimum, shows["attained"], sense_of(document))
        proof = Proof(tuple(how["lemmas"]), how["solver"], how["cross_checked"], path)
        spaces.sort(key=lambda space: prod(space.shape))
        return cls(path, "proof", spaces[-1], None, document, tuple(spaces), shown, proof)

    @property
    def shapes(self) -> tuple[Shape, ...]:
        return tuple(space.shape for space in self.spaces)

    @property
    def shows(self) -> str:
        vacuous = self.shown.vacuous_on
        if not self._is_claim:
            return self.shown.text
        if set(vacuous) == set(self.shapes):
            return "vacuous"
        return f"holds; vacuous on {shapes_text(vacuous, None)}" if vacuous else "holds"

    @cached_property
    def questions(self) -> list[Question]:
        return list(map(self.asked, self.spaces))

    @cached_property
    def witness(self) -> Witness | None:
        """For an infimum, the game that attains it, or whose pattern approaches it."""
        return None if self.document["game"] is None else Witness(self.read_game(self.document["game"]))
