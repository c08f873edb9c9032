"""The annealing engine: runs of the compiled kernel from a blank game, each until it stalls."""

from fractions import Fraction
from itertools import count
from random import Random

from cxsearch.engines.annealing import board
from cxsearch.engines.annealing.run import Run
from cxsearch.engines.annealing.spells import CODES, KERNEL, SMALL, depth_for, enveloped, scored_set, spell
from cxsearch.engines.engine import AUTO, Engine, View, anneals_well, descends, minimises_q, plain_q
from cxsearch.games.shapes import MAX_SEARCH_PROFILES
from cxsearch.kernels import dispatch
from cxsearch.language import tree as t
from cxsearch.problem.found import Found, judged
from cxsearch.problem.question import Question, Witness
from cxsearch.runtime.budget import Budget
from cxsearch.runtime.tasks import Lane, Steps, Task
from cxsearch.witnesses.polish import polish

# How many units ε is cut into, drawn for each run. Bad games are made of ties, which a coarse unit finds
# soonest. But a descent needs a strict step of one unit to end, and on a short one that is too large a share.
_UNITS_UNDER_SS, _UNITS_IF_SMALL, _UNITS_IF_LARGE = (2, 4, 6), (2, 2, 1), (1,) * 19 + (2,)

# The kernel cannot be interrupted, so it runs in spells of about this much work.
_SPELL_WORK = 0.05
# With less time left than this, a record is handed in at once, so that it can still be polished.
_SECONDS_TO_POLISH = 0.5
# Polishing seldom gains more than this many times ε, so a game further from the best is not worth it.
_POLISH_GAIN = Fraction(3, 2)


class Annealing(Engine):
    options = ("anneal",)
    most_profiles = MAX_SEARCH_PROFILES

    def applies(self, view: View) -> bool:
        q = view.question.objective
        known = isinstance(q, t.Quality) and q.concept in CODES and board.can_move_in(view.question.space)
        # Uncompiled it is of use only if nothing else runs.
        return known and minimises_q(view.question) and (view.choice != AUTO or KERNEL.affordable)

    def lanes(self, view: View) -> list[Lane]:
        question = view.question
        outdone = not plain_q(question) or (descends(question) and question.space.profiles > SMALL)
        share = 4 if plain_q(question) and anneals_well(question) else 0.3 if outdone else 1
        return [Lane(_runs(view), share, 0.3 * (view.choice == AUTO)) for _ in range(view.jobs)]


def _anneal(
    budget: Budget, question: Question, run: Run, code: int, worth: Fraction | float, target: Fraction | None
) -> tuple[Run, Found | None]:
    """Continue the run. Its best game is judged and polished if it could come near the value `worth`."""
    q, best, found = question.objective, None, None
    assert isinstance(q, t.Quality)
    while not budget.spent:
        loss, tables, work = spell(run, q, code, _SPELL_WORK)
        budget.work -= work
        improved = loss > run.record
        if improved or (loss == run.record and (loss > 0 or worth > 1)):
            run.record, best = loss, tables
        on_target = improved and run.value <= (target or 0)
        if best is not None and (on_target or budget.seconds < _SECONDS_TO_POLISH):
            break
    if best is not None and run.value - _POLISH_GAIN * (question.space.epsilon or 1) < worth:
        found = judged(question, Witness(board.as_game(run.space, best, run.lift)), "anneal")
    return run, polish(budget, question, found, target, enveloped(q, code))


def _patience(profiles: int, turn: int) -> float:
    """The work that a run may spend without a new record. Larger games and later runs get more."""
    return (20 + profiles) * (1 + turn / 20) / 60


def _runs(view: View) -> Steps:
    question, space = view.question, view.question.space
    for turn in count():
        while not view.searching:
            yield None
        seed = view.seed()
        code, rng, stalled = scored_set(question, seed, turn), Random(seed), 0.0
        units = _UNITS_IF_SMALL if space.profiles <= SMALL else _UNITS_IF_LARGE
        step = rng.choice(_UNITS_UNDER_SS if code == dispatch.SS else units)
        depth = depth_for(space.shape, space.epsilon, view.improvement.value)
        run, work = (
            Run.start(question, step, seed, space.epsilon, depth),
            min(0.1 + space.profiles / 150, 1.5),
        )
        while stalled < _patience(space.profiles, turn):
            while not view.searching:
                yield None
            record = run.record
            run, found = yield Task(_anneal, (question, run, code, view.improvement.value, view.target), work)
            view.offer(found)
            stalled = stalled + work if run.record == record else 0
