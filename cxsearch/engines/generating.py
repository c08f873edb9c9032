"""Tasks that supply many different games that meet a condition."""

from contextlib import suppress
from fractions import Fraction
from random import Random

from cxsearch.engines.sampling import draw_witnesses
from cxsearch.engines.scoring import Tally
from cxsearch.games.canonical import fingerprint
from cxsearch.games.game import Game
from cxsearch.lemmas.registry import AS_LABELLED
from cxsearch.problem.question import Question, Witness
from cxsearch.proofs.query import Query, Solver
from cxsearch.runtime.budget import Budget, Undecided
from cxsearch.solvers.linear import no

# Left to itself a solver returns near copies, so this many values of W are pinned at random.
_PINS = 2
_WORK_PER_PROFILE = 1e-3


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
    """Games from CP-SAT on the grid, or else from Z3, which can leave the grid where it must."""
    rng, games, query = Random(seed), list[Game](), Query(question, budget, AS_LABELLED)
    solver: Solver
    if on_grid:
        from cxsearch.solvers.cpsat_grid import Grid

        solver = Grid(query.model, denominator, seed)
    else:
        from cxsearch.solvers.z3_reals import Reals

        solver = Reals(query.model, seed)
    welfare = query.unknowns.welfare
    with suppress(Undecided):
        while len(games) < wanted:
            pinned = rng.sample(welfare, min(_PINS, len(welfare)))
            pins = [w.equals(Fraction(rng.randint(0, denominator), denominator)) for w in pinned]
            if not (witness := query.find(solver, pins) or query.find(solver)):
                break
            games.append(witness.game)
            query.model.add(no(query.unknowns.equal_to(witness)))
            budget.work -= question.space.profiles * _WORK_PER_PROFILE
    return games
