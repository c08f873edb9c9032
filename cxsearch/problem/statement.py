"""A statement: a claim with its scope and the verdict expected of it, as a TOML file holds it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from cxsearch.dynamics.rules import PAPER, Dynamics
from cxsearch.errors import InputError, choice
from cxsearch.formats.toml_file import keyed, let_table, listed, toml_file
from cxsearch.games import exact
from cxsearch.games.evaluators import MAX, Evaluator, EvaluatorLike, parse_evaluators
from cxsearch.games.exact import Number
from cxsearch.games.game_class import GameClass
from cxsearch.games.links import HideLike, parse_coupling, parse_hide
from cxsearch.games.shapes import Shape, parse_players, parse_shapes
from cxsearch.games.space import Space, parse_class, parse_epsilon
from cxsearch.games.structures.rules import RuleLike
from cxsearch.problem.question import Question, players_needed
from cxsearch.problem.subjects import Claim, Condition, Predicate, check_evaluator, uses_evaluator

_KEYS = (
    *("name", "description", "claim", "exists", "assume", "let", "expect"),
    *("class", "evaluators", "hide", "coupling", "epsilon", "shapes", "construction", "without"),
    *("basis", "utility", "players", "rule", "failure"),
)
_SINGULAR = {"evaluator": "evaluators", "shape": "shapes"}


@dataclass(frozen=True)
class Construction:
    """A catalogue game that should witness an existence statement at several values of one `let` name."""

    game: str
    vary: str
    values: tuple[Fraction, ...]
    parameter: str
    """The game's parameter, as an expression in the `let` names."""


@dataclass(frozen=True)
class Statement:
    claim: Claim
    game_class: GameClass = parse_class("potential")  # noqa: RUF009
    evaluators: tuple[Evaluator, ...] = ()
    """None means those of the class."""
    hide: str = "1:2"
    epsilon: Fraction | None = None
    shapes: tuple[Shape, ...] = ()
    expect: str = "holds"
    description: str = ""
    construction: Construction | None = None
    without: tuple[str, ...] = ()
    """The lemmas that its proof may not use."""
    coupling: str | None = None
    players: tuple[int, ...] = ()
    """In place of shapes: the numbers of players for which it is claimed of all shapes."""
    dynamics: Dynamics = PAPER

    def __post_init__(self) -> None:
        vars(self)["claim"] = claim = self.claim.under(self.dynamics)
        _ = claim.trees

    @property
    def all_evaluators(self) -> tuple[Evaluator, ...]:
        return parse_evaluators(self.evaluators, self.game_class.default_evaluators)

    @property
    def name(self) -> str:
        return self.claim.name or self.claim.test.text

    @property
    def players_needed(self) -> int:
        return players_needed(self.claim, self.game_class, self.hide, self.coupling)

    def question(self, shape: Shape) -> Question:
        """For a statement with one evaluator."""
        (evaluator,) = self.evaluators
        space = Space(self.game_class, shape, self.epsilon, self.hide, self.coupling)
        return Question(self.claim, space, evaluator, frozenset(self.without), self.dynamics)

    def unnamed(self) -> "Statement":
        return replace(self, claim=replace(self.claim, name=None), description="")

    def instances(
        self,
        *,
        assume: str | Predicate | None = None,
        game_class: str | GameClass | None = None,
        basis: RuleLike = None,
        utility: RuleLike = None,
        epsilon: Number | None = None,
        evaluator: EvaluatorLike | Iterable[EvaluatorLike] | None = None,
        hide: HideLike | None = None,
        coupling: HideLike | None = None,
        rule: str | None = None,
        failure: str | None = None,
    ) -> list["Statement"]:
        """One statement for each evaluator, or just one if the claim never mentions the reduced game.

        The keywords override the scope, except `assume`, which adds to the assumption. What is changed is
        another statement, so it does not keep the name.
        """
        varied = replace(
            self,
            claim=self.claim.assuming(assume),
            game_class=parse_class(self.game_class if game_class is None else game_class, basis, utility),
            epsilon=self.epsilon if epsilon is None else parse_epsilon(epsilon),
            hide=self.hide if hide is None else parse_hide(hide),
            coupling=self.coupling if coupling is None else parse_hide(coupling),
            dynamics=self.dynamics.given(rule, failure),
        )
        varied = varied if varied == self else varied.unnamed()
        check_evaluator(varied.claim, varied.dynamics, evaluator)
        evaluators = parse_evaluators(evaluator) if evaluator not in (None, (), []) else varied.all_evaluators
        if not uses_evaluator(varied.claim):
            return [replace(varied, evaluators=(MAX,))]
        return [
            replace(varied if f in self.all_evaluators else varied.unnamed(), evaluators=(f,))
            for f in evaluators
        ]


def load_statement(path: Path) -> Statement:
    with toml_file(path) as table:
        return _statement(table, path.stem)


def _statement(given: Mapping[str, Any], stem: str) -> Statement:
    table = keyed(given, _KEYS, "the file", _SINGULAR)
    if ("claim" in table) == ("exists" in table):
        raise InputError("give exactly one of the keys 'claim' and 'exists'")
    let = let_table(table.get("let", {}))
    test, assume = table.get("claim", table.get("exists")), table.get("assume")
    name = str(table.get("name", stem))
    claim = Claim(Condition.parse(test, let), Condition.parse(assume, let), "exists" in table, name)
    hide, evaluators = table.get("hide", "1:2"), listed(table.get("evaluators", []))
    if "players" in table and "shapes" in table:
        raise InputError("give shapes, or players for all shapes, but not both")
    dynamics = PAPER.given(table.get("rule"), table.get("failure"))
    check_evaluator(claim.under(dynamics), dynamics, evaluators)
    return Statement(
        claim,
        parse_class(table.get("class", "potential"), table.get("basis"), table.get("utility")),
        parse_evaluators(evaluators, ()),
        parse_hide(hide),
        parse_epsilon(table.get("epsilon")),
        parse_shapes(listed(table.get("shapes", []))),
        choice("expectation", table.get("expect", "holds"), ("holds", "fails")),
        str(table.get("description", "")),
        _construction(table["construction"], claim, let) if "construction" in table else None,
        tuple(map(str, listed(table.get("without", [])))),
        parse_coupling(table.get("coupling")),
        parse_players(table.get("players")),
        dynamics,
    )


def _construction(given: Any, claim: Claim, let: Mapping[str, str]) -> Construction:
    table = keyed(given, ("game", "vary", "values", "parameter"), "construction")
    if not claim.exists or not {"game", "values"} <= set(table) or str(table.get("vary")) not in let:
        raise InputError("a construction goes with 'exists', and needs game, values and vary (a let name)")
    values = tuple(exact.rational(value, "construction value") for value in listed(table["values"]))
    return Construction(str(table["game"]), table["vary"], values, str(table.get("parameter", table["vary"])))
