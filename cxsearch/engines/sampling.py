"""The Hypothesis engine: games from the public strategies, steered by `target()`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

from cxsearch.engines.engine import Engine, View, plain_q
from cxsearch.engines.scoring import Tally, witness_of
from cxsearch.engines.solutions import solutions
from cxsearch.games.shapes import MAX_SEARCH_PROFILES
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


def draw_witnesses(
    budget: Budget, question: Question, seed: int, see: Callable[[Witness], float | None]
) -> None:
    """Show candidates to `see`, which returns a score to raise, or None to stop."""
    import hypothesis
    from hypothesis import strategies as st

    from cxsearch_strategies.classes import candidates

    space, errors = question.space, []
    # A bound in ε may say nothing until ε is small beside the number of profiles, so all scales are visited.
    scales = [Fraction(1, k) for k in (10, 2, 1, 10 * space.profiles, 20 * space.profiles, 1000)]
    bounds = [*scales, Fraction(0), None] if space.epsilon is None else [space.epsilon]
    cost = _WORK + space.profiles * space.players * _WORK_PER_PAYOFF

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
        st.one_of([candidates(replace(space, epsilon=bound)) for bound in bounds]),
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
    budget: Budget, question: Question, seed: int, target: Fraction | None
) -> tuple[Found | None, Sampling]:
    tally = Tally(question, "hypothesis")

    def see(witness: Witness) -> float | None:
        score = tally.score(witness)
        reached = target is not None and tally.best is not None and tally.best.value <= target
        return None if tally.settled or reached else score

    allowance = budget.aside(budget.work)
    draw_witnesses(budget, question, seed, see)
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
        view.offer(*(yield Task(sample, (view.question, view.seed(), view.target), work)))
        work = min(2 * work, _MOST_WORK)
