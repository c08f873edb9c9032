"""A finding as read from its file. The game and the claim are built only when they are asked for."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import prod
from pathlib import Path
from typing import Any

from cxsearch.concepts.quality import Failure, parse_measure
from cxsearch.concepts.solutions import parse_concept
from cxsearch.errors import ArchiveError, InputError, brief
from cxsearch.formats.json_game import from_json
from cxsearch.games import exact
from cxsearch.games.evaluators import Custom, Evaluator, parse_evaluator
from cxsearch.games.exact import Table
from cxsearch.games.game import Game
from cxsearch.games.links import hidden_from
from cxsearch.games.reduction import multisets
from cxsearch.games.space import Space
from cxsearch.problem.question import ALWAYS, Claim, Condition, Objective, Question, Subject, Witness

FORMAT = "cxsearch-finding/1"
PYTHON = "python:"

_TEXT = str | None
_CONDITION = {"text": str}
_SUBJECTS: dict[str, dict[str, Any]] = {
    "objective": {"measure": str, "concept": str},
    "counterexample": {"name": _TEXT, "claim": _CONDITION},
    "witness": {"name": _TEXT, "claim": _CONDITION},
    "game": {},
}
_LAYOUT = {
    "kind": str,
    "subject": dict,
    "scope": {"class": str, "shape": list, "epsilon": _TEXT, "hide": str, "evaluator": str},
    "value": _TEXT,
    "game": dict,
    "record": dict,
    "certificates": {"potentials": dict, "proxy": dict | None},
    "provenance": {
        "command": str,
        "engine": str,
        "seed": int | None,
        "lower_bound": _TEXT,
        "infimum": _TEXT,
        "attained": bool | None,
    },
}


@dataclass(frozen=True)
class Provenance:
    """How a game was found. The last three fields are what a solver proved; no check derives them again."""

    command: str
    engine: str
    seed: int | None = None
    lower_bound: Fraction | None = None
    infimum: Fraction | None = None
    attained: bool | None = None


@dataclass(frozen=True)
class Finding:
    """One file of an archive. An attribute that rests on a damaged part of it raises ArchiveError."""

    path: Path
    kind: str
    """`objective`, `counterexample`, `witness` or `game`."""
    space: Space
    value: Fraction | None
    """Q, for an objective."""
    provenance: Provenance
    document: dict[str, Any] = field(repr=False, hash=False)

    @classmethod
    def read(cls, path: Path) -> "Finding":
        try:
            document = json.loads(path.read_bytes())
        except OSError as error:
            raise ArchiveError(f"{path}: {error.strerror}") from None
        except (ValueError, RecursionError) as error:
            raise ArchiveError(f"{path}: damaged, not valid JSON ({error})") from None
        return cls.parse(path, document)

    @classmethod
    def parse(cls, path: Path, document: Any) -> "Finding":
        found = document.get("format") if isinstance(document, dict) else None
        if not str(found).startswith("cxsearch-finding/"):
            raise ArchiveError(f'{path}: not a finding; it lacks "format": "{FORMAT}"')
        if found != FORMAT:
            raise ArchiveError(f"{path}: the format {brief(found)} is newer than {FORMAT}; upgrade cxsearch")
        with _reading(path):
            _conform(document, _LAYOUT, "")
            if (kind := document["kind"]) not in _SUBJECTS:
                raise InputError(f"the kind {brief(kind)} is unknown")
            assumption = {"assume": _CONDITION} if document["subject"].get("assume") else {}
            _conform(document["subject"], _SUBJECTS[kind] | assumption, "subject.")
            scope, how = document["scope"], document["provenance"]
            space = Space.parse(scope["class"], scope["shape"], scope["epsilon"], scope["hide"])
            value, bound, infimum = map(_number, (document["value"], how["lower_bound"], how["infimum"]))
            if (value is None) == (kind == "objective"):
                raise InputError("an objective has a value, and no other kind of finding has")
        provenance = Provenance(how["command"], how["engine"], how["seed"], bound, infimum, how["attained"])
        return cls(path, kind, space, value, provenance, document)

    @property
    def id(self) -> str:
        return self.path.stem

    @property
    def evaluator(self) -> str:
        return str(self.document["scope"]["evaluator"])

    @property
    def profiles(self) -> int:
        return prod(self.space.shape)

    @property
    def title(self) -> str:
        """The subject on one line: a claim's name or text, or the measure and the concept."""
        subject = self.document["subject"]
        if self.kind == "game":
            return "sets and Q"
        if self.kind != "objective" and subject["name"]:
            return str(subject["name"])
        head = (
            "{measure} {concept}".format(**subject) if self.kind == "objective" else subject["claim"]["text"]
        )
        return f"{head} where {subject['assume']['text']}" if subject.get("assume") else str(head)

    @cached_property
    def game(self) -> Game:
        return self._game(self.document["game"])

    @cached_property
    def witness(self) -> Witness:
        return Witness(self.game, None if self.evaluator.startswith(PYTHON) else self._proxy)

    @cached_property
    def question(self) -> Question | None:
        """None for a plain game, and where a Python function took part: a file holds only its name."""
        return self.restated if self.restated and self.restated.encodable else None

    @cached_property
    def restated(self) -> Question | None:
        """The question with stand-ins for its Python functions, which are right on this game only."""
        with _reading(self.path):
            return Question(self.subject, self.space, self.failure.evaluator) if self.subject else None

    @cached_property
    def subject(self) -> Subject | None:
        """In place of a Python predicate stands one that gives the recorded answer."""
        if self.kind == "game":
            return None
        given, exists = self.document["subject"], self.kind == "witness"
        with _reading(self.path):
            assume = _condition(given["assume"], True) if given.get("assume") else ALWAYS
            if self.kind == "objective":
                return Objective(parse_measure(given["measure"]), parse_concept(given["concept"]), assume)
            return Claim(_condition(given["claim"], exists), assume, exists, given["name"])

    @cached_property
    def failure(self) -> Failure:
        """In place of a Python evaluator stands one that looks its answers up in the proxy table."""
        with _reading(self.path):
            f: Evaluator = (
                self._lookup() if self.evaluator.startswith(PYTHON) else parse_evaluator(self.evaluator)
            )
            return Failure(self.game, f, self.space.hide, self.witness.proxy)

    @cached_property
    def _proxy(self) -> Game | None:
        proxy = self.document["certificates"]["proxy"]
        return None if proxy is None else self._game(proxy)

    def _game(self, document: dict[str, Any]) -> Game:
        with _reading(self.path):
            if (game := from_json(document)).shape != self.space.shape:
                raise InputError("a table does not have the scope's shape")
        return game

    def _lookup(self) -> Custom:
        if self._proxy is None:
            raise InputError("the proxy table is missing")
        known: dict[tuple[Fraction, ...], Fraction] = {}
        for i, hidden in hidden_from(self.space.links).items():
            rows, proxies = (_rows(game.utilities[i], hidden) for game in (self.game, self._proxy))
            known |= {tuple(sorted(row)): proxy[0] for row, proxy in zip(rows, proxies, strict=True)}
        return Custom(_named(self.evaluator, lambda row: known[row]))


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise ArchiveError(f"{path}: damaged, {error}") from None


def _conform(given: dict[str, Any], layout: dict[str, Any], place: str) -> None:
    for key, kind in layout.items():
        if key not in given:
            raise InputError(f"{place}{key} is missing")
        if not isinstance(given[key], dict if isinstance(kind, dict) else kind):
            raise InputError(f"{place}{key} cannot be {brief(given[key])}")
        if isinstance(kind, dict):
            _conform(given[key], kind, f"{place}{key}.")


def _number(text: str | None) -> Fraction | None:
    return None if text is None else exact.rational(text)


def _condition(given: dict[str, Any], answer: bool) -> Condition:
    if given["text"].startswith(PYTHON):
        return Condition.parse(_named(given["text"], lambda _: answer))
    let = given.get("let", {})
    if not isinstance(let, dict) or not all(isinstance(text, str) for text in let.values()):
        raise InputError(f"let cannot be {brief(let)}")
    return Condition.parse(given["text"], let)


def _named(name: str, function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    if not name.isprintable():
        raise InputError(f"{brief(name)} is not the name of a function")
    function.__name__ = name.removeprefix(PYTHON)
    return function


def _rows(utility: Table, hidden: tuple[int, ...]) -> Any:
    rows = multisets(utility.numerators, hidden)
    return Table(rows.reshape(-1, rows.shape[-1]), utility.unit).tolist()
