"""Prices of anarchy for all numbers of actions: one linear program for each, and no search."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf

from cxsearch.archive.finding import Provenance
from cxsearch.archive.new_theorems import NewCertificate
from cxsearch.dynamics.rules import PAPER
from cxsearch.errors import InputError
from cxsearch.games.classes.resource import ResourceClass
from cxsearch.games.classes.submodular import Submodular
from cxsearch.games.shapes import Shape
from cxsearch.games.structures.rules import OPTIMAL
from cxsearch.lemmas.registry import TWO_ACTIONS
from cxsearch.lemmas.two_actions import price_asked
from cxsearch.problem.anarchy import Price
from cxsearch.problem.conclusions import priced, verdict_of_prices
from cxsearch.problem.found import judged
from cxsearch.problem.question import Question, Witness
from cxsearch.problem.results import Extremum, Verdict
from cxsearch.problem.sense import Sense
from cxsearch.problem.statement import Statement
from cxsearch.problem.subjects import Objective
from cxsearch.proofs.anarchy import resources, submodular
from cxsearch.runtime.budget import Budget
from cxsearch.runtime.tasks import Lane, Steps, Task
from cxsearch.search.job import Job
from cxsearch.search.minima import ranked
from cxsearch.witnesses.thinning import THINNING_WORK, thinned

# Up to this many agents, Z3 looks for a witness with fewer resources than the program's corner has.
_THINNED_PLAYERS = 3
PRICES_IN_ONE_PROCESS = 4
"""So many are mostly solved before a worker has started."""


def price_question(question: Question) -> Question:
    """The price that the question is about, as an objective. Any question that has none is refused."""
    if reason := TWO_ACTIONS.objection(question):
        raise InputError(
            f"all numbers of actions need the lemma {TWO_ACTIONS.name}, but {reason}; or name a shape"
        )
    asked, space = price_asked(question), question.space
    assert asked is not None
    objective = Objective.parse(asked.text, sense=Sense.GREATEST if space.game_class.costs else Sense.LEAST)
    space = replace(space, hide=space.hide if asked.text == "poa(Gf)" else "none", coupling=None)
    if isinstance(space.game_class, ResourceClass):
        resources.check_size(space.game_class.rules, space.players, space.links)
    else:
        submodular.check_size(space.players)
    return replace(question, subject=objective, space=space, dynamics=PAPER)


def _solve(budget: Budget, question: Question) -> Price:
    space, game_class = question.space, question.space.game_class
    if isinstance(game_class, Submodular):
        price = submodular.price(budget, game_class, space.players, space.links)
    else:
        assert isinstance(game_class, ResourceClass)
        price = resources.price(budget, game_class.rules, space.players, space.links)
        if game_class.rules.utilities == (OPTIMAL,) and not space.links:
            designs = enumerate(game_class.rules.designs(space.players))
            price = replace(price, design=max(designs, key=lambda pair: pair[1].ratio or inf))
    if (
        space.players <= _THINNED_PLAYERS
        and price.game
        and (found := judged(question, Witness(price.game), ""))
    ):
        price = _as_labelled(price, thinned(budget.aside(THINNING_WORK), question, found).witness)
    top = price.game.normalisation.scale if price.game else max(price.welfares)
    price = replace(price, structure=price.structure.map(lambda x: x / top))
    if fault := price.fault():
        raise AssertionError(f"the linear program's game is no witness: {fault}")
    # No price is shown before the checker has accepted its proof, whether or not it is saved.
    _ = NewCertificate(question, price, Provenance("", "")).content
    return price


def _as_labelled(price: Price, witness: Witness) -> Price:
    """The price with this game, if its actions can be put in the order that a price has."""
    assert witness.game.structure is not None
    orders = (
        [[0, 1] if swaps >> i & 1 else [1, 0] for i in range(price.players)]
        for swaps in range(2**price.players)
    )
    candidates = (replace(price, structure=witness.game.structure.select(order)) for order in orders)
    return next((x for x in candidates if x.structure.size < price.structure.size and not x.fault()), price)


class Prices(Job[Extremum]):
    def __init__(self, command: str, questions: Sequence[Question], rank: bool = False) -> None:
        """The questions are those of `price_question`."""
        self._command, self._rank = command, rank
        self._prices: dict[Question, Price | None] = dict.fromkeys(questions)
        self._lanes = [Lane(self._steps(question)) for question in self._prices]

    def _steps(self, question: Question) -> Steps:
        self._prices[question] = yield Task(_solve, (question,), inf)

    def lanes(self) -> list[Lane]:
        return self._lanes

    def results(self) -> list[Extremum]:
        results = []
        for (question, price), lane in zip(self._prices.items(), self._lanes, strict=True):
            open_ = f"the search failed: {lane.error}" if lane.error else "the time ran out"
            results.append(
                replace(priced(question, price), command=self._command, notes=() if price else (open_,))
            )
        return ranked(results) if self._rank else results


class PriceHunt:
    """A claim that a price of anarchy is no worse than a number, for these numbers of players."""

    def __init__(self, statement: Statement, shapes: Sequence[Shape], command: str) -> None:
        self._statement, self._command = statement, command
        self._claims = list(map(statement.question, shapes))
        self._prices = Prices(command, list(map(price_question, self._claims)))

    def lanes(self) -> list[Lane]:
        return self._prices.lanes()

    def byproducts(self) -> list[Extremum]:
        return self._prices.results()

    def verdict(self) -> Verdict:
        cases = []
        for claim, result in zip(self._claims, self._prices.results(), strict=True):
            asked = price_asked(claim)
            assert asked and asked.bound is not None
            cases.append((claim, result, asked.bound, asked.strict))
        return replace(verdict_of_prices(self._statement, cases), command=self._command)
