"""The engine of the lemma levels: how deep can a game descend, going by its rounded heights alone?

A depth with no outline gives a bound. Under ABR the deepest outline is often that of a real game, too.
"""

from collections import Counter
from fractions import Fraction

from cxsearch.engines.engine import Engine, View
from cxsearch.language import tree as t
from cxsearch.lemmas.levels.outline import Sketch
from cxsearch.lemmas.levels.scale import Scale
from cxsearch.lemmas.registry import AS_LABELLED, LEVELS
from cxsearch.problem.bound import Bound
from cxsearch.problem.found import Found, judged
from cxsearch.problem.proof import Exclusion
from cxsearch.problem.question import Question
from cxsearch.proofs.prove import prove_by_levels
from cxsearch.proofs.query import Query
from cxsearch.runtime.budget import Budget
from cxsearch.runtime.tasks import Lane, Steps, Task
from cxsearch.witnesses.polish import polish

# Below the first size a proof about payoffs is as quick. Past the second, an outline takes seconds to write.
_FEWEST_PROFILES, _MOST_PROFILES = 19, 256
# Up to this size the outlines usually settle the question, so they go first.
_SETTLED_PROFILES = 40
# An outline grows with its depth. Past this one, it seldom tells more than the lemma loss-bound.
_DEEPEST = 80
# In units of ε. A descent is mostly stopped near its end, and an outline that tells only the levels there
# apart need not try every order of the moves above them.
_LOW_TOPS = (2, 4)
# A low top is tried once the whole outline has resisted, or at once if the depth is over this many times it.
_FAR_BELOW = 4
_FIRST_WORK, _FOLLOWING_WORK = 0.8, 0.3
# An outline knows least about the end of its path, so the last moves are left to the solver.
_FREE_MOVES = 3
_MOST_SKETCHES = 12
# Once the outlines have come within so many ε of the best game, they are the likeliest way to settle it.
_NEAR, _NEAR_SHARE = 2, 12


class Leveling(Engine):
    options = ("z3",)
    most_profiles = _MOST_PROFILES

    def applies(self, view: View) -> bool:
        question = view.ledgers[-1].question
        return question.space.profiles >= _FEWEST_PROFILES and LEVELS.usable(question)

    def lanes(self, view: View) -> list[Lane]:
        return _Depths(view).lanes


def _follow(
    budget: Budget, question: Question, sketch: Sketch, bound: Bound, seed: int, target: Fraction | None
) -> Found | None:
    """A game within the bound whose best replies lead from an optimum along the sketch."""
    from cxsearch.solvers.z3_reals import Reals

    query = Query(question, budget, AS_LABELLED)
    best = query.terms(t.Reduced()).best
    path = [query.unknowns.welfare[sketch.start] >= 1, query.ratio.bottom >= 1]
    path += [best[i][a] for i, a in sketch.moves[:-_FREE_MOVES]]
    witness = query.find(Reals(query.model, seed), path, bound)
    return polish(budget, question, judged(question, witness, "z3"), target)


class _Depths:
    """The lanes that ask about one depth at a time, between those known to be possible and impossible."""

    def __init__(self, view: View) -> None:
        self._view, self._question = view, view.ledgers[-1].question
        self._scale, self._possible = Scale.of(self._question), 0
        self._failures, self._sketches, self._busy = Counter[int](), Counter[int](), list[int]()
        share, delay = (2, -6) if view.question.space.profiles <= _SETTLED_PROFILES else (0.15, 0.1)
        self.lanes = [Lane(self._narrowing(), share, delay) for _ in range(view.jobs)]

    @property
    def _wanted(self) -> int:
        """The depth whose exclusion ends the search."""
        return self._scale.depth(self._view.goal)

    def _open(self, depth: int) -> bool:
        return self._scale.excluded(depth) > self._view.ledgers[-1].floor

    def _worth_following(self, depth: int) -> bool:
        better = self._scale.excluded(depth) < self._view.improvement and self._view.searching
        return self._scale.strict and better and self._sketches[depth] < _MOST_SKETCHES

    def _next(self) -> int | None:
        wanted, possible = self._wanted, self._possible
        deeper = filter(self._open, range(max(wanted, possible + 1), _DEEPEST + 1))
        depths = [k for k in deeper if k not in self._busy and (self._view.wants_bound or k == wanted)]
        least = min((self._failures[k] for k in depths), default=None)
        if least != 0 and possible and self._worth_following(possible):
            return possible
        if wanted in depths and self._failures[wanted] <= (least or 0) + 1:
            return wanted
        depths = [k for k in depths if self._failures[k] == least]
        if not depths or (possible and not self._failures):
            return min(depths, key=lambda k: (k < max(self._busy, default=0), k), default=None)
        # Under ABR the worst games mostly stop short of a whole level, at an odd depth.
        depths = [k for k in depths if k % 2 and self._scale.strict] or depths
        return depths[len(depths) * 2 // 3]

    def _narrowing(self) -> Steps:
        view, scale = self._view, self._scale
        while True:
            if (depth := self._next()) is None:
                yield None
                continue
            failures = self._failures[depth] * (depth > self._possible)
            lows = (k * scale.per_epsilon for k in _LOW_TOPS if depth > self._possible)
            low = [top for top in lows if top * (1 if failures else _FAR_BELOW) < depth]
            arguments = self._question, depth, [*low, depth], view.seed(), view.scrutiny
            self._busy.append(depth)
            self._sketches[depth] += 1
            result = yield Task(prove_by_levels, arguments, _FIRST_WORK * 2**failures)
            self._busy.remove(depth)
            if result is None:
                self._failures[depth] += 1
            elif isinstance(result, Exclusion):
                view.offer(result)
                for lane in self.lanes if depth <= self._wanted + _NEAR * scale.per_epsilon else ():
                    lane.share = _NEAR_SHARE
            elif depth >= self._possible:
                self._possible = depth
                view.offer()
                if self._worth_following(depth) and depth + 2 not in self._busy:
                    lead = view.question, result, scale.excluded(depth), view.seed(), view.target
                    view.offer((yield Task(_follow, lead, _FOLLOWING_WORK)))
