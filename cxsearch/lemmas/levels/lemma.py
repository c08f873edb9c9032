"""The lemma's statement and hypothesis, and its part in a query about payoffs."""

from functools import cache

from cxsearch.concepts.definitions.abr import ABR
from cxsearch.concepts.definitions.ss import SS
from cxsearch.dynamics.rules import PAPER
from cxsearch.games.evaluators.weighted import Weighted
from cxsearch.lemmas.lemma import Draft, Lemma
from cxsearch.lemmas.levels.claims import in_own_units
from cxsearch.lemmas.levels.descent import Descent, Route
from cxsearch.lemmas.levels.scale import Scale
from cxsearch.lemmas.loss_bound import LossBound
from cxsearch.lemmas.path import process_after
from cxsearch.problem.bound import Bound
from cxsearch.problem.goals import steered
from cxsearch.problem.question import Question
from cxsearch.solvers.linear import Formula, every, implies, some

# Beside the payoffs, levels help only where the path must lose all that it can but this share.
_SPARE_SHARE = 0.3


class Levels(Lemma):
    name = "levels"
    says = (
        "In an exact potential game, let the height of a profile be W, plus its stochastic potential under "
        "SS. To an observer it seems higher by her proxy less her payoff, which is within a known multiple "
        "of ε. Each move of a path from an optimum to the set goes to a profile that seems highest on its "
        "line. These facts only compare one height with another plus a multiple of a unit, so they stay true "
        "when all heights are rounded to levels. If no such levels fall far enough, no game does. Under SS, "
        "tight moves also lead from any profile to any other. Under ABR, the path ends at a best state of a "
        "recurrent class, and if Q < 1 then a best reply of the nominal game leaves the class from one. "
        "For a claim, the unit is a part of each game's own eps."
    )
    needs = ("path",)
    as_claims = LossBound.as_claims

    def hypothesis(self, question: Question) -> bool:
        q, loss_bound = steered(question), LossBound()
        return (
            q is not None
            and q.concept in (ABR, SS)
            and (question.dynamics, q.outage, q.enveloped) == (PAPER, PAPER.outage, False)
            and isinstance(question.evaluator, Weighted)
            and bool(question.space.epsilon if question.objective else in_own_units(question))
            and loss_bound.hypothesis(question)
            and None not in loss_bound.errors(question).values()
        )

    def constrain(self, draft: Draft) -> None:
        model, space, scale = draft.terms.model, draft.terms.question.space, Scale.of(draft.terms.question)
        most = sum(scale.fall(i) * space.profiles // k for i, k in enumerate(space.shape) if k > 1)

        @cache
        def descends(depth: int) -> Formula:
            descent = Descent(model, space, scale, route(), depth, depth)
            ends = (implies(end, x.below(1)) for end, x in zip(draft.ends, descent.level, strict=True))
            return every([descent.level[0].reaches(depth), *ends, descent.falls])

        @cache
        def route() -> Route:
            with model.group("The lemma levels: names for the moves of the path."):
                return _route(draft)

        def consequence(bound: Bound) -> Formula:
            depth = scale.depth(bound)
            return depth <= most and (depth <= max(most * (1 - _SPARE_SHARE), 0) or descends(depth))

        draft.consequences.append(consequence)


def _route(draft: Draft) -> Route:
    model, game = draft.terms.model, process_after(draft).source.nominal
    best, tight, leaves, enters = {}, {}, {}, {}
    for line in game.lines:
        for a in line.cells:
            key = line.player, a
            best[key], tight[key] = game.best[line.player][a], model.define(draft.open_to(line, a))
            leaves[key] = model.define(some(draft.moves.get((a, b), False) for b in line.cells))
            enters[key] = model.define(some(draft.moves.get((b, a), False) for b in line.cells))
    return Route(game.lines, best, tight, leaves, enters)
