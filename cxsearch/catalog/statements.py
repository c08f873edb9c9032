"""The paper's statements, and known prices of anarchy. Each is a TOML file, with no code path of its own."""

import re
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cache
from os import PathLike
from os.path import isfile
from pathlib import Path
from typing import cast

from cxsearch.catalog.games import paper_game
from cxsearch.errors import InputError, unknown
from cxsearch.games.space import Space
from cxsearch.language import tree as t
from cxsearch.language.evaluate import constant
from cxsearch.language.parse import parse
from cxsearch.problem.question import Question, Witness
from cxsearch.problem.statement import Statement, load_statement
from cxsearch.problem.subjects import Claim, Condition, Predicate, uses_evaluator

ClaimLike = str | PathLike[str] | Statement | Predicate

PAPER = "paper"
_GROUPS = {PAPER: "claims", "anarchy": "anarchy"}
"""Each with its folder."""


@cache
def _files() -> dict[str, Path]:
    def numbered(path: Path) -> list[str]:
        return [part.zfill(3) for part in re.split("([0-9]+)", path.stem)]

    folders = (Path(__file__).with_name(folder) for folder in _GROUPS.values())
    return {path.stem: path for folder in folders for path in sorted(folder.glob("*.toml"), key=numbered)}


def catalogue(group: str = PAPER) -> list[Statement]:
    return [load_statement(path) for path in _files().values() if path.parent.name == _GROUPS[group]]


def group_named(claim: ClaimLike) -> str | None:
    name = claim.strip().lower() if isinstance(claim, str) else None
    return name if name in _GROUPS and not isfile(name) else None


def in_catalogue(statement: Statement) -> bool:
    """Whether the catalogue's statement of this name says all that this one does."""
    if statement.name not in _files():
        return False
    theirs = load_statement(_files()[statement.name])
    scopes = [(s.claim, s.game_class, s.hide, s.coupling, s.epsilon, s.dynamics) for s in (statement, theirs)]
    covered = set(statement.all_evaluators) <= set(theirs.all_evaluators) or not uses_evaluator(
        statement.claim
    )
    return scopes[0] == scopes[1] and covered


def _own_file(path: Path) -> Statement:
    """An edited copy of a catalogue file is not the paper's statement, whatever it calls itself."""
    statement = load_statement(path)
    return statement.unnamed() if statement.name in _files() and not in_catalogue(statement) else statement


def resolve(claim: ClaimLike, let: Mapping[str, str] | None = None, exists: bool = False) -> Statement:
    """The statement that a catalogue name, a TOML file, an expression or a predicate stands for."""
    if (statement := _stored(claim)) is None:
        return Statement(Claim(Condition.parse(cast(Predicate, claim), let), exists=exists))
    if let or exists:
        raise InputError(f"let and exists go with an expression; {statement.name} has its own, in its file")
    return statement


def _stored(claim: ClaimLike) -> Statement | None:
    if isinstance(claim, Statement):
        return claim
    if isinstance(claim, PathLike):
        return _own_file(Path(claim))
    if isinstance(claim, str):
        name = claim.strip().lower().replace("_", "-")
        if name in _files():
            return load_statement(_files()[name])
        if group_named(claim):
            raise InputError(f"{name} is a group of statements; verify takes it, and hunt takes one of them")
        if name.endswith(".toml") or isfile(claim):
            return _own_file(Path(claim))
        if re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)+", claim.strip().lower()):
            raise InputError(unknown("statement", claim, _files()))
    if claim is None:
        raise InputError("a claim is needed: a catalogue name, a TOML file, an expression or a predicate")
    return None


def constructed(statement: Statement) -> list[tuple[Fraction, bool]]:
    """For each value of the statement's construction, whether the catalogue's game is a witness."""
    if (recipe := statement.construction) is None:
        return []
    outcomes, claim = [], statement.claim
    for value in recipe.values:
        let = {**dict(claim.test.let), recipe.vary: str(value)}
        if (parameter := constant(parse(recipe.parameter, let, t.NumberTerm))) is None:
            raise InputError(f"the construction's parameter {recipe.parameter!r} must be a constant")
        game = paper_game(recipe.game, parameter)
        test, assume = (Condition.parse(condition.text, let) for condition in (claim.test, claim.assume))
        space = Space.parse(statement.game_class, game.shape, None, statement.hide, statement.coupling)
        question = Question(
            replace(claim, test=test, assume=assume),
            space,
            statement.all_evaluators[0],
            dynamics=statement.dynamics,
        )
        outcomes.append((value, question.value(Witness(game)) is not None))
    return outcomes
