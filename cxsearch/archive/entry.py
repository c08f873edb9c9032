"""What all files of an archive share: a format, a subject and a scope. Parts are built on demand."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import prod
from pathlib import Path
from typing import Any

from cxsearch.dynamics.rules import PAPER, Dynamics
from cxsearch.errors import ArchiveError, InputError, brief
from cxsearch.formats.json_game import from_json
from cxsearch.games import exact
from cxsearch.games.evaluators import parse_evaluator
from cxsearch.games.game import Game
from cxsearch.games.game_class import GameClass
from cxsearch.games.shapes import Shape, shapes_text
from cxsearch.games.space import Space, parse_class
from cxsearch.problem.question import Question
from cxsearch.problem.sense import Sense
from cxsearch.problem.subjects import ALWAYS, Claim, Condition, Objective, Subject

FORMAT = "cxsearch-finding/2"
FORMATS = ("cxsearch-finding/1", FORMAT)
THEOREMS = ("formula", "construction", "certificate", "proof")
KINDS = (*THEOREMS, "counterexample", "witness", "objective", "game")
PROVED_KINDS = ("formula", "proof")
"""Those that only a solver can check in full."""
PYTHON = "python:"

TEXT = str | None
_CONDITION = {"text": str}
OBJECTIVE = {"measure": str, "concept": str}
EXPRESSION = {"objective": _CONDITION, "maximize": bool}
CLAIM = {"name": TEXT, "claim": _CONDITION}


@dataclass(frozen=True, eq=False)
class Entry:
    """One file of an archive. An attribute that rests on a damaged part of it raises ArchiveError."""

    path: Path
    kind: str
    """One of `KINDS`."""
    space: Space
    """Of a proof, the last of its shapes."""
    value: Fraction | None
    """An objective's value."""
    document: dict[str, Any] = field(repr=False)

    @property
    def id(self) -> str:
        return self.path.stem

    @property
    def evaluator(self) -> str:
        return str(self.document["scope"]["evaluator"])

    @cached_property
    def dynamics(self) -> Dynamics:
        return PAPER.given(*map(self.document["scope"].get, ("rule", "failure")))

    @property
    def shapes(self) -> tuple[Shape, ...]:
        return (self.space.shape,)

    @property
    def shapes_text(self) -> str:
        return shapes_text(self.shapes, None)

    @property
    def profiles(self) -> int:
        return prod(self.space.shape)

    @property
    def title(self) -> str:
        """The subject on one line: a claim's name or text, or the measure and the concept."""
        subject = self.document["subject"]
        if self.kind == "game":
            return "sets and Q"
        if self._is_claim and subject["name"]:
            return str(subject["name"])
        if "objective" in subject:
            head = f"{self.sense.command} {subject['objective']['text']}"
        else:
            head = subject["claim"]["text"] if self._is_claim else "{measure} {concept}".format(**subject)
        return f"{head} where {subject['assume']['text']}" if subject.get("assume") else str(head)

    @property
    def sense(self) -> Sense:
        return sense_of(self.document)

    @property
    def _is_claim(self) -> bool:
        return is_claim(self.document)

    @cached_property
    def subject(self) -> Subject | None:
        """In place of a Python function stands one that gives the recorded answer."""
        with reading(self.path):
            return None if self.kind == "game" else self._subject().under(self.dynamics)

    def _subject(self) -> Subject:
        given, exists = self.document["subject"], self.kind == "witness"
        assume = Condition.parse(*_expression(given["assume"], True)) if given.get("assume") else ALWAYS
        if self._is_claim:
            return Claim(Condition.parse(*_expression(given["claim"], exists)), assume, exists, given["name"])
        if "objective" in given:
            return Objective.parse(*_expression(given["objective"], self.value), assume, self.sense)
        return Objective.of(given["measure"], given["concept"], assume)

    @property
    def shows(self) -> str:
        """What it says about all games of its shapes, or about a family of games."""
        return ""

    def asked(self, space: Space) -> Question:
        """The subject on this space, for an entry that holds no Python function."""
        with reading(self.path):
            return self.question_on(space).check()

    def question_on(self, space: Space) -> Question:
        assert self.subject is not None
        with reading(self.path):
            if not (
                question := Question(
                    self.subject, space, parse_evaluator(self.evaluator), dynamics=self.dynamics
                )
            ).encodable:
                raise InputError("nothing can be proved of a Python function")
            return question

    def read_game(self, tables: dict[str, Any]) -> Game:
        with reading(self.path):
            if (game := from_json(tables)).shape != self.space.shape:
                raise InputError("a table does not have the scope's shape")
        return game


def is_claim(document: dict[str, Any]) -> bool:
    kind = document["kind"]
    return kind in ("counterexample", "witness") or (kind == "proof" and "claim" in document["subject"])


def sense_of(document: dict[str, Any]) -> Sense:
    return Sense.GREATEST if document["subject"].get("maximize") else Sense.LEAST


def class_of(scope: dict[str, Any]) -> GameClass:
    return parse_class(scope["class"], scope.get("basis"), scope.get("utility"))


def space_of(scope: dict[str, Any], shape: Any, epsilon: str | None) -> Space:
    return Space.parse(class_of(scope), shape, epsilon, scope["hide"], scope.get("coupling"))


def load_document(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except OSError as error:
        raise ArchiveError(f"{path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise ArchiveError(f"{path}: damaged, not valid JSON ({error})") from None


def check_head(path: Path, document: Any) -> None:
    """Refuse a document whose format, kind or subject cannot be read."""
    found = document.get("format") if isinstance(document, dict) else None
    if not str(found).startswith("cxsearch-finding/"):
        raise ArchiveError(f'{path}: not a finding; it lacks "format": "{FORMAT}"')
    if found not in FORMATS:
        raise ArchiveError(f"{path}: the format {brief(found)} is newer than {FORMAT}; upgrade cxsearch")
    with reading(path):
        conform(document, {"kind": str, "subject": dict, "scope": dict})
        PAPER.given(*map(document["scope"].get, ("rule", "failure")))
        if (kind := document["kind"]) not in KINDS:
            raise InputError(f"the kind {brief(kind)} is unknown")
        objective = EXPRESSION if "objective" in document["subject"] and kind != "construction" else OBJECTIVE
        layout = {} if kind == "game" else CLAIM if is_claim(document) else objective
        assumption = {"assume": _CONDITION} if document["subject"].get("assume") else {}
        conform(document["subject"], {**layout, **assumption}, "subject.")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise ArchiveError(f"{path}: damaged, {error}") from None


def conform(given: dict[str, Any], layout: dict[str, Any], place: str = "") -> None:
    for key, kind in layout.items():
        if key not in given:
            raise InputError(f"{place}{key} is missing")
        if not isinstance(given[key], dict if isinstance(kind, dict) else kind):
            raise InputError(f"{place}{key} cannot be {brief(given[key])}")
        if isinstance(kind, dict):
            conform(given[key], kind, f"{place}{key}.")


def number(text: str | None) -> Fraction | None:
    return None if text is None else exact.rational(text)


def _expression(given: dict[str, Any], answer: object) -> tuple[Any, dict[str, str]]:
    if given["text"].startswith(PYTHON):
        return named(given["text"], lambda _: answer), {}
    let = given.get("let", {})
    if not isinstance(let, dict) or not all(isinstance(text, str) for text in let.values()):
        raise InputError(f"let cannot be {brief(let)}")
    return given["text"], let


def named(name: str, function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    if not name.isprintable():
        raise InputError(f"{brief(name)} is not the name of a function")
    function.__name__ = name.removeprefix(PYTHON)
    return function
