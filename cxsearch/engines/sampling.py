"""The Hypothesis engine: games from the public strategies, steered by `target()`.

A claim that Z3 settles is sampled only to say how tight it is. NumPy draws those games, five times as fast.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np

from cxsearch.engines.engine import AUTO, Engine, View, plain_q
from cxsearch.engines.scoring import Tally, witness_of
from cxsearch.engines.solutions import solutions
from cxsearch.games.draws import uniform
from cxsearch.games.shapes import MAX_SEARCH_PROFILES
from cxsearch.games.space import FINEST, Space
from cxsearch.problem.found import Found
from cxsearch.problem.question import Question, Witness
from cxsearch.problem.results import Sampling
from cxsearch.problem.subjects import ALWAYS, Claim
from cxsearch.runtime.budget import Budget
from cxsearch.runtime.tasks import Lane, Steps, Task
from cxsearch.witnesses.polish import polish

# The work of one example: a fixed part, and a part for each payoff.
_WORK, _WORK_PER_PAYOFF = 7.5e-4, 2.5e-5
# The first sample is small, as every claim gets one. Later ones double up to the second figure.
_FIRST_WORK, _MOST_WORK = 0.15, 1.5
# Members of a family are drawn by number. From 100 on, Hypothesis would mix in literals from loaded modules.
_LAST_MEMBER = 99
# If a smaller share of a sample meets the assumption, Z3 supplies games that do, up to this many profiles.
_SELDOM, _SOLVABLE = 0.2, 100
_PARTS = 12
# The work of the sample that NumPy draws, and what one of its examples takes beside one of Hypothesis.
_BLIND_WORK, _BLIND_SHARE = 0.01, 0.2

Seer = Callable[[Witness], float | None]
"""Is shown each candidate, and returns a score to raise, or None to stop."""


class Drawing(Engine):
    options = ("hypothesis",)
    most_profiles = MAX_SEARCH_PROFILES

    def applies(self, view: View) -> bool:
        return True

    def lanes(self, view: View) -> list[Lane]:
        # For a plain Q, the engines that know its structure do far better.
        share, delay = (0.05, 0.1) if plain_q(view.question) else (0.5, 0)
        return [Lane(_samples(view, first=not k), share, delay) for k in range(view.jobs)]


class _Stop(BaseException):
    """Leaves Hypothesis without being taken for a failing test."""


@contextmanager
def _own_folder() -> Iterator[None]:
    """Hypothesis writes `.hypothesis/` even with no database, and the user's folder is not the place."""
    from hypothesis import configuration
    from platformdirs import user_cache_path

    before = vars(configuration).get("__hypothesis_home_directory")
    configuration.set_hypothesis_home_dir(user_cache_path("cxsearch") / "hypothesis")
    try:
        yield
    finally:
        configuration.set_hypothesis_home_dir(before)


def _scaled(space: Space) -> list[Space]:
    # A bound in ε may say nothing until ε is small beside the number of profiles, so all scales are visited.
    scales = [Fraction(1, k) for k in (10, 2, 1, 10 * space.profiles, 20 * space.profiles, 1000)]
    bounds = [*scales, Fraction(0), None] if space.epsilon is None else [space.epsilon]
    return [replace(space, epsilon=bound) for bound in bounds]


def _work_per_example(space: Space) -> float:
    return _WORK + space.profiles * space.players * _WORK_PER_PAYOFF


def draw_blindly(budget: Budget, question: Question, seed: int, see: Seer) -> None:
    rng, spaces = np.random.default_rng(seed), cycle(_scaled(question.space))
    while not budget.spent:
        budget.work -= _work_per_example(space := next(spaces)) * _BLIND_SHARE
        unit = space.grid(int(rng.integers(FINEST)) + 1)
        reaches = space.reaches(unit)
        game = space.sample(unit, reaches[rng.integers(len(reaches))], partial(uniform, rng))
        if see(witness_of(question, game, int(rng.integers(_LAST_MEMBER + 1)))) is None:
            return


def draw_witnesses(budget: Budget, question: Question, seed: int, see: Seer) -> None:
    import hypothesis
    from hypothesis import strategies as st

    from cxsearch_strategies.classes import candidates

    cost, errors = _work_per_example(question.space), []

    @hypothesis.seed(seed)
    # Every setting that bears on the examples is given, so that none comes from the user's own profile.
    @hypothesis.settings(
        backend="hypothesis",
        max_examples=int(budget.work / cost) + 1,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.target],
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(
        st.one_of([candidates(space) for space in _scaled(question.space)]),
        st.integers(0, _LAST_MEMBER * question.needs_proxy),
    )
    def search(game: Any, member: int) -> None:
        budget.work -= cost
        try:
            score = see(witness_of(question, game, member))
        except Exception as error:
            # An error in the user's function is theirs to see as it is, not shrunk and wrapped.
            errors.append(error)
            raise _Stop from None
        if score is None or budget.spent:
            raise _Stop
        hypothesis.target(score)

    with _own_folder(), suppress(_Stop):
        search()
    if errors:
        raise errors[0]


def sample(
    budget: Budget, question: Question, seed: int, target: Fraction | None, blind: bool = False
) -> tuple[Found | None, Sampling]:
    tally = Tally(question, "random" if blind else "hypothesis")

    def see(witness: Witness) -> float | None:
        score = tally.score(witness)
        reached = target is not None and tally.best is not None and tally.best.value <= target
        return None if tally.settled or reached else score

    allowance = budget.aside(_FIRST_WORK if blind else budget.work)
    (draw_blindly if blind else draw_witnesses)(budget, question, seed, see)
    seldom = tally.sampling.nonvacuous < _SELDOM * tally.sampling.games and not tally.settled
    if (
        seldom
        and question.encodable
        and question.subject.assume != ALWAYS
        and question.space.profiles <= _SOLVABLE
    ):
        before = allowance.work
        for witness in _meeting_the_assumption(allowance, question, seed):
            if see(witness) is None:
                break
        budget.work -= before - allowance.work
    return polish(budget, question, tally.best, target), tally.sampling


def _meeting_the_assumption(budget: Budget, question: Question, seed: int) -> Iterator[Witness]:
    # Every game refutes False and witnesses True. The first kind of claim brings a family's proxies along.
    test = replace(ALWAYS, negated=question.needs_proxy)
    members = replace(question, subject=Claim(test, question.subject.assume, exists=not question.needs_proxy))
    return solutions(
        budget, members, seed, _PARTS * (question.space.epsilon or Fraction(1)).denominator, False
    )


def _samples(view: View, first: bool) -> Steps:
    work = _FIRST_WORK
    while True:
        # Every claim is sampled once, proved or not, to say how tight it is.
        while not (view.searching or (first and view.wants_sample and not view.best)):
            yield None
        blind = view.choice == AUTO and not view.searching
        arguments = view.question, view.seed(), view.target, blind
        view.offer(*(yield Task(sample, arguments, _BLIND_WORK if blind else work)))
        work = work if blind else min(2 * work, _MOST_WORK)
