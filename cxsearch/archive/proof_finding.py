"""A proof as read from its file: what was shown, about which games, and with which lemmas."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import prod
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cxsearch.archive.entry import TEXT, Entry, check_head, conform, number, reading
from cxsearch.errors import InputError
from cxsearch.games.evaluators import parse_evaluator
from cxsearch.games.shapes import Shape, parse_shape, shapes_text
from cxsearch.games.space import Space
from cxsearch.problem.bound import ANYTHING, Bound
from cxsearch.problem.proof import Proof
from cxsearch.problem.question import Question, Witness

if TYPE_CHECKING:
    from cxsearch.problem.results import Minimum

_LAYOUT = {
    "scope": {"class": str, "shapes": list, "epsilon": TEXT, "hide": str, "evaluator": str},
    "shows": {
        "vacuous_on": list,
        "lower_bound": TEXT,
        "strict": bool,
        "infimum": TEXT,
        "attained": bool | None,
    },
    "proof": {"lemmas": list, "solver": TEXT, "cross_checked": bool},
    "game": dict | None,
    "provenance": {"command": str, "seed": int | None},
}


@dataclass(frozen=True)
class Shown:
    """Of a claim, that it holds, on some shapes vacuously. Of an objective, a bound, or that no game fits."""

    vacuous_on: tuple[Shape, ...] = ()
    lower_bound: Fraction | None = None
    strict: bool = False
    infimum: Fraction | None = None
    attained: bool | None = None

    @classmethod
    def of(cls, result: "Minimum") -> "Shown":
        strict = result.bound_is_strict and not result.empty
        return cls(
            (result.shape,) * result.empty, result.lower_bound, strict, result.infimum, result.attained
        )

    @property
    def bound(self) -> Bound:
        """The values that no witness has."""
        return ANYTHING if self.lower_bound is None else Bound(self.lower_bound, self.strict)

    def implies(self, other: "Shown") -> bool:
        """For two results on one objective and space, whether this one says all that the other does."""
        same = other.infimum in (None, self.infimum) and other.attained in (None, self.attained)
        return same and self.bound >= other.bound

    def follows_from(self, result: "Minimum") -> bool:
        return result.proof is not None and Shown.of(result).implies(self)

    @property
    def text(self) -> str:
        """For an objective."""
        if self.lower_bound is None:
            return "no game qualifies"
        if self.infimum is None:
            return f"{'above' if self.strict else 'at least'} {self.lower_bound}"
        return (
            f"infimum {self.infimum}" + {True: ", attained", False: ", not attained", None: ""}[self.attained]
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
            spaces = [
                Space.parse(scope["class"], x, scope["epsilon"], scope["hide"]) for x in scope["shapes"]
            ]
            if not spaces or not all(isinstance(name, str) for name in how["lemmas"]):
                raise InputError("a proof lists one shape or more, and its lemmas by name")
            vacuous_on, bound = tuple(map(parse_shape, shows["vacuous_on"])), number(shows["lower_bound"])
            shown = Shown(vacuous_on, bound, shows["strict"], number(shows["infimum"]), shows["attained"])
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
        assert self.subject is not None
        with reading(self.path):
            questions = [
                Question(self.subject, space, parse_evaluator(self.evaluator)) for space in self.spaces
            ]
            if not questions[0].encodable:
                raise InputError("nothing can be proved of a Python function")
        return questions

    @cached_property
    def witness(self) -> Witness | None:
        """For an infimum, the game that attains it, or whose pattern approaches it."""
        return None if self.document["game"] is None else Witness(self.read_game(self.document["game"]))
