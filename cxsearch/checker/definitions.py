"""Each concept and each class, as a test of a game."""

from collections.abc import Callable
from typing import Any

from cxsearch.checker.dynamics import Impaired, long_run
from cxsearch.checker.games import Game, has_potential
from cxsearch.checker.graphs import groups, smaller, whole
from cxsearch.checker.reading import Rejected, States, Table, number, require

CONCEPTS: dict[str, Callable[[Game], States | None]] = {
    "pne": lambda game: game.pne,
    "strict_pne": lambda game: game.strict_pne,
    "abr": lambda game: game.abr,
    "ss": lambda game: game.ss,
}
# These can be read from a game of which only the best replies are known. Any other is then undefined.
FROM_BEST_REPLIES = ("pne", "strict_pne", "abr", "ss")
ENVELOPES = {"ss": "abr"}

# Each class, as a test of a game and its welfare.
CLASSES: dict[str, Callable[[Game, Table], bool]] = {
    "identical": lambda game, w: all(u == w for u in game.u),
    "marginal": lambda game, w: all(
        u[a] == w[a] - w[line[0]]
        for i, u in enumerate(game.u)
        for line in groups(game.shape, i)
        for a in line
    ),
    "potential": lambda game, w: has_potential(game, *whole(w, *game.u)),
    "ordinal": lambda game, w: all(
        smaller([game.u[i][a] for a in line]) == smaller([w[a] for a in line]) for i, line in game.lines
    ),
    "general": lambda game, w: True,
    "costs": lambda game, w: True,
}


def class_test(name: str) -> Callable[[Game, Table], bool]:
    if not name.startswith("weighted:"):
        require(name in CLASSES, f"the class {name!r} is unknown")
        return CLASSES[name]
    weights = list(map(number, name.removeprefix("weighted:").split(",")))
    require(min(weights) > 0, "a weight is not positive")
    return lambda game, w: has_potential(
        game, w, *([x / weight for x in u] for u, weight in zip(game.u, weights, strict=True))
    )


def sign_of(scope: Any) -> int:
    return -1 if scope.get("class") in ("costs", "congestion") else 1


def solutions(concept: str, game: Game | Impaired, rule: str = "logit") -> States | None:
    paper = isinstance(game, Game) and rule == "logit" and not (concept == "ss" and rule in game.stable_under)
    if concept in ("abr", "ss") and not paper:
        return long_run(concept, game, rule)
    if isinstance(game, Impaired):
        raise Rejected(f"{concept} needs a permanent failure")
    return CONCEPTS[concept](game) if game.sized or concept in FROM_BEST_REPLIES else None
