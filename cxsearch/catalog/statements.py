"""The paper's statements. Each is a TOML file in the claim language, with no code path of its own."""

import re
from dataclasses import replace
from fractions import Fraction
from os import PathLike
from os.path import isfile
from pathlib import Path

from cxsearch.catalog.games import paper_game
from cxsearch.errors import InputError, unknown
from cxsearch.games.evaluators import Evaluator
from cxsearch.games.space import Space
from cxsearch.language import tree as t
from cxsearch.language.evaluate import constant
from cxsearch.language.parse import parse
from cxsearch.problem.question import Claim, Condition, Predicate, Question, Witness
from cxsearch.problem.statement import Statement, load_statement

ClaimLike = str | PathLike[str] | Statement | Predicate


def _files() -> dict[str, Path]:
    def numbered(path: Path) -> list[str]:
        return [part.zfill(3) for part in re.split("([0-9]+)", path.stem)]

    return {
        path.stem: path for path in sorted(Path(__file__).with_name("claims").glob("*.toml"), key=numbered)
    }


def catalogue() -> list[Statement]:
    return [load_statement(path) for path in _files().values()]


def resolve(claim: ClaimLike) -> Statement:
    """The statement that a catalogue name, a TOML file, an expression or a predicate stands for."""
    if isinstance(claim, Statement):
        return claim
    if isinstance(claim, PathLike):
        return load_statement(Path(claim))
    if isinstance(claim, str):
        name = claim.strip().lower().replace("_", "-")
        if name in _files():
            return load_statement(_files()[name])
        if name.endswith(".toml") or isfile(claim):
            return load_statement(Path(claim))
        if re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)+", claim.strip().lower()):
            raise InputError(unknown("statement", claim, _files()))
    if claim is None:
        raise InputError("a claim is needed: a catalogue name, a TOML file, an expression or a predicate")
    return Statement(Claim(Condition.parse(claim)))


def constructed(statement: Statement, evaluator: Evaluator) -> list[tuple[Fraction, bool]]:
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
        space = Space.parse(statement.game_class, game.shape, None, statement.hide)
        question = Question(replace(claim, test=test, assume=assume), space, evaluator)
        outcomes.append((value, question.value(Witness(game)) is not None))
    return outcomes
