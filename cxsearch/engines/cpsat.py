"""The CP-SAT engines: the whole question on ever finer grids, and local changes to the best game."""

from dataclasses import replace
from fractions import Fraction
from math import lcm

from cxsearch.engines.engine import AUTO, SMALL, Engine, View, anneals_well, descends, plain_q
from cxsearch.language import tree as t
from cxsearch.language.evaluate import constant
from cxsearch.lemmas.registry import AS_LABELLED, ONE_CASE
from cxsearch.problem.bound import Bound
from cxsearch.problem.found import Found, judged
from cxsearch.problem.goals import goals
from cxsearch.problem.question import Question
from cxsearch.proofs.query import Query
from cxsearch.runtime.budget import Budget
from cxsearch.runtime.tasks import Lane, Steps, Task
from cxsearch.witnesses.polish import polish
from cxsearch.witnesses.shrinking import size

# Each grid cuts the coarsest one's step into so many parts. Means of up to five payoffs lie on the later
# ones.
_MULTIPLES = (1, 2, 4, 6, 12, 60, 300, 3000)
# The neighbourhood search needs room between the ties of its first game.
_REFINING_MULTIPLE = 12
# Sizes in profiles, past which a model of the whole shape has no chance.
_SOLVABLE, _REFINABLE = 100, 150
# The first task's work, and how much more each gets after one that found nothing.
_FIRST_WORK, _GROWTH = 0.5, 1.3


def denominators(question: Question) -> list[int]:
    """Grids that hold ε and each number that the question requires something to equal, coarsest first.

    On coarse grids CP-SAT is fastest, and polishing does the rest.
    """
    nodes = (*question.nodes, *goals(question))
    equations = (node for node in nodes if isinstance(node, t.Compare) and node.op is t.Op.EQ)
    numbers = [question.space.epsilon, *(constant(side) for x in equations for side in (x.left, x.right))]
    return [multiple * lcm(*(x.denominator for x in numbers if x)) for multiple in _MULTIPLES]


class Grids(Engine):
    options = ("cpsat",)

    def applies(self, view: View) -> bool:
        return view.question.encodable and (view.choice != AUTO or view.question.space.profiles <= _SOLVABLE)

    def lanes(self, view: View) -> list[Lane]:
        # For a plain Q, the engines that know its structure do far better.
        return [Lane(_ever_finer(view), 0.1 if plain_q(view.question) else 1, 0.2 * (view.choice == AUTO))]

    def blind_spot(self, question: Question) -> str:
        coarsest, *_, finest = denominators(question)
        return (
            f"CP-SAT looks only at small payoffs on grids of step 1/{coarsest} to 1/{finest}, "
            "and is slow on fine "
            "ones; the engine auto has no grid"
        )


def _solve(
    budget: Budget, question: Question, bound: Bound, denominator: int, seed: int, target: Fraction | None
) -> Found | bool:
    """A witness within `bound`, or False if this grid has none."""
    from cxsearch.solvers.cpsat_grid import Grid

    query, objective = Query(question, budget, ONE_CASE), None
    if question.objective:
        objective = query.ratio.top - query.ratio.bottom * Fraction(
            1 if bound.finite is None else bound.finite
        )
    witness = query.find(Grid(query.model, denominator, seed, objective), bound=bound)
    return polish(budget, question, judged(question, witness, "cpsat"), target) or False


def _ever_finer(view: View) -> Steps:
    grids, work = denominators(view.question), _FIRST_WORK
    while grids:
        for denominator in list(grids):
            while not view.searching:
                yield None
            found = yield Task(
                _solve, (view.question, view.improvement, denominator, view.seed(), view.target), work
            )
            if found is False:
                grids.remove(denominator)
            elif found is None:
                work *= _GROWTH
            else:
                view.offer(found)
                break


class Refining(Engine):
    options = ("cpsat",)

    def applies(self, view: View) -> bool:
        return descends(view.question) and SMALL < view.question.space.profiles <= _REFINABLE

    def lanes(self, view: View) -> list[Lane]:
        share = 0.3 if anneals_well(view.question) else 4
        return [Lane(_from_the_best(view), share, delay=0.7) for _ in range(view.jobs)]


def _descent_query(question: Question, budget: Budget) -> Query:
    """A query for deep descents. It leaves games out, so it serves only to propose witnesses."""
    query = Query(replace(question.enveloped(), without=frozenset()), budget, AS_LABELLED)
    # Where Q's denominator is free, games in which it is 1 are as bad as any found, and far easier to find.
    query.model.add(query.ratio.bottom >= 1)
    return query


def _refine(
    budget: Budget, question: Question, start: Found, seed: int, target: Fraction | None
) -> Found | None:
    """CP-SAT's own neighbourhood search, from `start` and on a grid that holds it."""
    from cxsearch.solvers.cpsat_grid import Grid

    query = _descent_query(question, budget)
    denominator = lcm(size(start.witness).denominator, _REFINING_MULTIPLE * denominators(question)[0])
    grid = Grid(query.model, denominator, seed, query.ratio.top)
    if grid.solve([query.unknowns.equal_to(start.witness)]) is None:
        return None
    grid.improving = True
    return polish(budget, question, judged(question, query.find(grid), "cpsat"), target, enveloped=True)


def _from_the_best(view: View) -> Steps:
    space = view.question.space
    while True:
        while not (view.searching and view.best):
            yield None
        # The library's game changes whenever an engine equals it, so each turn starts somewhere new.
        start = view.library.get(space.shape, view.best)
        view.offer(
            (yield Task(_refine, (view.question, start, view.seed(), view.target), 2 + space.profiles / 40))
        )
