"""A price of anarchy for all shapes, as a theorem with its proof and its tight game."""

from typing import Any

from cxsearch.archive.certificate_finding import price_json
from cxsearch.games.classes.resource import ResourceClass
from cxsearch.games.structures.resources import Resources
from cxsearch.games.structures.rules import OPTIMAL
from cxsearch.problem.anarchy import Price
from cxsearch.problem.question import Question
from cxsearch.problem.results import Result
from cxsearch.proofs.anarchy import wording
from cxsearch.report.explanation import structure_sections
from cxsearch.report.sections import Section

_SHOWN_STEPS = 60


def _is_designed(question: Question) -> bool:
    game_class = question.space.game_class
    return isinstance(game_class, ResourceClass) and game_class.rules.utilities == (OPTIMAL,)


def as_json(result: Result) -> dict[str, Any]:
    """The keys that only resource games have: the utility rule in numbers, and the certificate."""
    keys: dict[str, Any] = {}
    if isinstance(game := result.price.structure if result.price else result.structure, Resources):
        keys["f"] = [list(map(str, f[1:])) for f in game.rules.f(len(game.shape))]
    if price := result.price:
        keys["certificate"] = price_json(price)["certificate"] | {"inequality": wording.inequality(price)}
    return keys


def sections(question: Question, price: Price) -> list[Section]:
    found = [Section(f"{wording.setting(question, price)} {wording.conclusion(price)}")]
    if _is_designed(question):
        found.append(
            Section(wording.optimality(price), [(line,) for line in wording.rule(price)], formulas=True)
        )
    if inequality := wording.inequality(price):
        steps = [(f"{step.multiplier} ×", wording.step_text(step)) for step in price.steps]
        if len(steps) > _SHOWN_STEPS:
            steps[_SHOWN_STEPS:] = [("…", f"{len(steps) - _SHOWN_STEPS:,} more, which the finding lists")]
        found.append(
            Section(
                "For all profiles a and a*:",
                ((inequality,), (f"with {wording.multipliers(price)}",)),
                formulas=True,
            )
        )
        found.append(Section(wording.reason(price), tuple(steps)))
    return found + tight_game(price)


def tight_game(price: Price) -> list[Section]:
    price = price.in_whole_numbers()
    equilibrium, optimum = price.welfares
    heading = (
        f"If all play action 0, that is an equilibrium with W = {equilibrium}. If all play action 1, "
        f"W = {optimum}."
    )
    more = " A small resource that is always used makes the ratio defined, and as great as one likes."
    return [*structure_sections(price.structure), Section(heading + more * (price.value is None))]
