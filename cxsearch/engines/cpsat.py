"""The CP-SAT engine: the whole question on ever finer grids, and local changes to the best game."""

from fractions import Fraction
from math import lcm
from typing import TYPE_CHECKING

from cxsearch.lemmas.loss_bound import Bound
from cxsearch.problem.question import Objective, Question
from cxsearch.proofs.query import Query, Symmetry
from cxsearch.runtime.budget import Budget
from cxsearch.runtime.scheduler import Steps, Task
from cxsearch.witnesses.polish import Found, judged, polish
from cxsearch.witnesses.shrinking import size

if TYPE_CHECKING:
    from cxsearch.search.campaign import Campaign

_MULTIPLES = (1, 2, 4, 6, 12, 60, 300, 3000)


def denominators(question: Question) -> list[int]:
    """Grids that hold ε, coarsest first. On coarse grids CP-SAT is fastest, and polishing does the rest."""
    epsilon = question.space.epsilon
    return [multiple * (epsilon.denominator if epsilon else 1) for multiple in _MULTIPLES]


def solve(
    budget: Budget, question: Question, bound: Bound, denominator: int, seed: int, target: Fraction | None
) -> Found | bool:
    """A witness within `bound`, or False if this grid has none."""
    from cxsearch.solvers.cpsat_grid import Grid

    query = Query(question, budget, Symmetry.ORDERED)
    objective = None
    if isinstance(question.subject, Objective):
        objective = query.ratio.top - query.ratio.bottom * Fraction(min(bound.value, 1))
    witness = query.find(Grid(query.model, denominator, seed, objective), bound=bound)
    return polish(budget, question, judged(question, witness, "cpsat"), target) or False


def refine(
    budget: Budget, question: Question, start: Found, seed: int, target: Fraction | None
) -> Found | None:
    """CP-SAT's own neighbourhood search, from `start` and on a grid that holds it."""
    from cxsearch.solvers.cpsat_grid import Grid

    query = Query(question, budget, Symmetry.NONE, via_abr=True)
    query.model.add(query.ratio.bottom >= 1)
    grid = Grid(
        query.model, lcm(size(start.witness).denominator, denominators(question)[-3]), seed, query.ratio.top
    )
    if grid.solve([query.unknowns.equal_to(start.witness)]) is None:
        return None
    grid.improving = True
    return polish(budget, question, judged(question, query.find(grid), "cpsat"), target, via_abr=True)


def refining_lane(campaign: "Campaign") -> Steps:
    while True:
        while not (campaign.searching and campaign.best):
            yield None
        # The library's game changes whenever an engine equals it, so each turn starts somewhere new.
        start = campaign.library.get(campaign.question.space.shape, campaign.best)
        arguments = campaign.question, start, campaign.seed(), campaign.target
        campaign.offer((yield Task(refine, arguments, 1 + campaign.question.space.profiles / 80)))


def lane(campaign: "Campaign") -> Steps:
    grids, work = denominators(campaign.question), 0.5
    while grids:
        for denominator in list(grids):
            while not campaign.searching:
                yield None
            arguments = campaign.question, campaign.improvement, denominator, campaign.seed(), campaign.target
            found = yield Task(solve, arguments, work)
            if found is False:
                grids.remove(denominator)
            else:
                campaign.offer(found)
                work *= 1 if found else 1.3
            if found:
                break
