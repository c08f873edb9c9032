"""Tasks that supply many different games that meet a condition."""

from itertools import islice

from cxsearch.engines.sampling import draw_witnesses
from cxsearch.engines.scoring import Tally
from cxsearch.engines.solutions import solutions
from cxsearch.games.canonical import fingerprint
from cxsearch.games.game import Game
from cxsearch.problem.question import Question, Witness
from cxsearch.runtime.budget import Budget


def sampled(budget: Budget, question: Question, seed: int, wanted: int) -> list[Game]:
    games: set[Game] = set()

    def see(witness: Witness) -> float | None:
        if witness.game not in games and question.value(witness) is None:
            return Tally(question, "hypothesis").score(witness)
        games.add(witness.game)
        # Some will turn out to be relabellings of others.
        return None if len(games) > 2 * wanted else 0

    draw_witnesses(budget, question, seed, see)
    return sorted(games, key=fingerprint)


def solved(
    budget: Budget, question: Question, seed: int, wanted: int, denominator: int, on_grid: bool
) -> list[Game]:
    return [x.game for x in islice(solutions(budget, question, seed, denominator, on_grid), wanted)]
