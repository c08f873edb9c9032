"""A finding that holds a game, as read from its file."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any

from cxsearch.archive.entry import (
    PYTHON,
    TEXT,
    Entry,
    check_head,
    conform,
    load_document,
    named,
    number,
    reading,
    space_of,
)
from cxsearch.archive.proof_finding import Shown, read_bounds
from cxsearch.concepts.quality import Failure
from cxsearch.errors import ArchiveError, InputError
from cxsearch.formats.json_game import NO_SINGLE_GAME
from cxsearch.games.evaluators import Evaluator, parse_evaluator
from cxsearch.games.evaluators.single import Custom
from cxsearch.games.exact import Table
from cxsearch.games.game import Game
from cxsearch.games.links import hidden_from
from cxsearch.games.reduction import multisets
from cxsearch.problem.question import Question, Witness

_LAYOUT = {
    "scope": {"class": str, "shape": list, "epsilon": TEXT, "hide": str, "evaluator": str},
    "value": TEXT,
    "game": dict,
    "record": dict,
    "certificates": {"potentials": dict, "proxy": dict | None},
    "provenance": {
        "command": str,
        "engine": str,
        "seed": int | None,
        "attained": bool | None,
    },
}


@dataclass(frozen=True)
class Provenance:
    """How a game was found.

    The last three fields are a solver's, about the value that is minimised. Only `--prove` repeats them.
    """

    command: str
    engine: str
    seed: int | None = None
    lower_bound: Fraction | None = None
    infimum: Fraction | None = None
    attained: bool | None = None


@dataclass(frozen=True, eq=False)
class Finding(Entry):
    provenance: Provenance

    @classmethod
    def read(cls, path: Path) -> "Finding":
        return cls.parse(path, load_document(path))

    @classmethod
    def parse(cls, path: Path, document: Any) -> "Finding":
        check_head(path, document)
        if (kind := document["kind"]) in NO_SINGLE_GAME:
            raise ArchiveError(f"{path}: {NO_SINGLE_GAME[kind]}")
        if kind == "certificate":
            raise ArchiveError(f"{path}: this finding is a certificate; `cxsearch.load` reads its game")
        with reading(path):
            conform(document, _LAYOUT)
            scope, how = document["scope"], document["provenance"]
            space = space_of(scope, scope["shape"], scope["epsilon"])
            value, (bound, infimum) = number(document["value"]), read_bounds(document, "provenance")
            if (value is None) == (kind == "objective"):
                raise InputError("an objective has a value, and no other kind of finding has")
        provenance = Provenance(how["command"], how["engine"], how["seed"], bound, infimum, how["attained"])
        return cls(path, kind, space, value, document, provenance)

    @property
    def shown(self) -> Shown | None:
        """What a solver had proved about all games of the space when this one was saved."""
        how = self.provenance
        if how.lower_bound is None:
            return None
        return Shown((), how.lower_bound, how.attained is False, how.infimum, how.attained, self.sense)

    @property
    def shows(self) -> str:
        return self.shown.text if self.shown else ""

    @cached_property
    def game(self) -> Game:
        return self.read_game(self.document["game"])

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
        with reading(self.path):
            return (
                Question(self.subject, self.space, self.failure.evaluator, dynamics=self.dynamics).check()
                if self.subject
                else None
            )

    @cached_property
    def failure(self) -> Failure:
        """In place of a Python evaluator stands one that looks its answers up in the proxy table."""
        with reading(self.path):
            f: Evaluator = (
                self._lookup() if self.evaluator.startswith(PYTHON) else parse_evaluator(self.evaluator)
            )
            return Failure(
                self.game, f, self.space.hide, self.witness.proxy, self.space.coupling, self.dynamics
            )

    @cached_property
    def _proxy(self) -> Game | None:
        proxy = self.document["certificates"]["proxy"]
        return None if proxy is None else self.read_game(proxy)

    def _lookup(self) -> Custom:
        if self._proxy is None:
            raise InputError("the proxy table is missing")
        known: dict[tuple[Fraction, ...], Fraction] = {}
        for i, hidden in hidden_from(self.space.links).items():
            rows, proxies = (_rows(game.utilities[i], hidden) for game in (self.game, self._proxy))
            known |= {tuple(sorted(row)): proxy[0] for row, proxy in zip(rows, proxies, strict=True)}
        return Custom.of(named(self.evaluator, lambda row: known[row]))


def _rows(utility: Table, hidden: tuple[int, ...]) -> Any:
    rows = multisets(utility.numerators, hidden)
    return Table(rows.reshape(-1, rows.shape[-1]), utility.unit).tolist()
