"""The strategies construct members, reach the interesting cases often, and shrink well."""

from collections import Counter
from fractions import Fraction
from random import Random

import numpy as np
import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

import cxsearch as cx
import definitions as d
from cxsearch.games.links import parse_links
from cxsearch.strategies import (
    games,
    hard_games,
    identical_interest_games,
    marginal_games,
    potential_games,
    shapes,
)

STRATEGIES = {
    "general": games,
    "potential": potential_games,
    "identical": identical_interest_games,
    "marginal": marginal_games,
}


def belongs(game, name):
    shape, (U, W) = game.shape, d.tables(game)
    pairs = [(i, a) for i in range(game.players) for a in W]
    if name == "identical":
        return all(U[i][a] == W[a] for i, a in pairs)
    if name == "marginal":
        return all(U[i][a] == W[a] - W[d.line(shape, a, i)[0]] for i, a in pairs)
    return name == "general" or all(len({U[i][b] - W[b] for b in d.line(shape, a, i)}) == 1 for i, a in pairs)


@pytest.mark.parametrize("name", STRATEGIES)
@settings(max_examples=60)
@given(
    st.sampled_from(["1:2", "all:2", "1:2,2:1", "1:2,1:3", "1:2,2:3,3:1"]),
    st.sampled_from(["0", "1/100", "3/7", "1", "5/2", "1e-30"]),
    st.data(),
)
def test_every_game_is_a_member(name, hide, epsilon, data):
    game = data.draw(STRATEGIES[name](shape=shapes(min_players=3, max_players=3), epsilon=epsilon, hide=hide))
    U, W = d.tables(game)
    assert belongs(game, name)
    assert max(W.values()) == 1
    assert min(W.values()) >= 0
    assert d.epsilon(game.shape, U, parse_links(hide, 3)) <= Fraction(epsilon)


@given(st.sampled_from(list(STRATEGIES)).flatmap(lambda name: STRATEGIES[name]()))
def test_membership_agrees_with_the_definitions(game):
    assert [cx.in_class(game, name) for name in STRATEGIES] == [belongs(game, name) for name in STRATEGIES]


@pytest.mark.parametrize("name", STRATEGIES)
def test_the_interesting_cases_are_common(name):
    seen = Counter()

    @settings(max_examples=300)
    @given(STRATEGIES[name](shape=(2, 2, 2), epsilon="1/10"))
    def count(game):
        seen["tie"] += cx.pne(game) != cx.strict_pne(game)
        seen["no tie"] += cx.pne(game) == cx.strict_pne(game)
        seen["equality"] += cx.epsilon(game) == Fraction(1, 10)
        seen["changed"] += cx.abr(cx.reduce(game, "mean")) != cx.abr(game)

    count()
    assert min(seen.values()) >= 20, seen


@pytest.mark.parametrize("name", STRATEGIES)
def test_games_shrink_to_the_trivial_one(name):
    # One seed can be lucky: a larger game that takes fewer draws traps the shrinker only if it is met.
    for seed in range(3):
        game = find(STRATEGIES[name](epsilon="1/10"), lambda game: True, random=Random(seed))
        assert (game.shape, game.welfare[0, 0]) == ((1, 1), 1), seed


def test_a_changed_outcome_shrinks_to_one_step_of_epsilon():
    strategy = identical_interest_games(shape="2x2", epsilon="1/10")
    game = find(strategy, lambda game: cx.abr(cx.reduce(game, "mean")) != cx.abr(game))
    assert set(np.asarray(game.welfare).ravel()) == {1, Fraction(9, 10)}


@settings(max_examples=5)
@given(potential_games(shape=(30, 3, 30), epsilon=0.1))
def test_a_shape_larger_than_an_example_can_hold(game):
    assert cx.in_class(game, "potential")
    assert cx.epsilon(game) <= Fraction(1, 10)


def test_bad_arguments_fail_at_once():
    with pytest.raises(cx.InputError, match="negative"):
        potential_games(epsilon=-1)
    with pytest.raises(cx.InputError, match="Player 3"):
        potential_games(shape=(2, 2), hide="3:1")


@pytest.mark.parametrize("name", STRATEGIES)
@settings(max_examples=20)
@given(
    st.sampled_from(["1:2", "all:2", "1:2,2:1", "1:2,1:3", "none"]),
    st.sampled_from(["0", "1/100", "3/7", "5/2", "1e-30"]),
    st.sampled_from(["max", "mean", "every", "assume:0", min]),
    st.sampled_from(["pne", "abr", "ss"]),
    st.data(),
)
def test_every_hard_game_is_a_member(name, hide, epsilon, evaluator, concept, data):
    scope = {"epsilon": epsilon, "hide": hide, "evaluator": evaluator, "concept": concept}
    game = data.draw(hard_games(game_class=name, shape=shapes(min_players=3, max_players=3), **scope))
    U, W = d.tables(game)
    assert belongs(game, name) and 0 <= min(W.values()) <= max(W.values()) == 1
    assert hide == "none" or d.epsilon(game.shape, U, parse_links(hide, 3)) <= Fraction(epsilon)


@pytest.mark.parametrize(
    ("shape", "q", "concept", "loss"),
    [("2x2x2", cx.q_minus, "abr", 1.5), ("2x2x2", cx.q_plus, "ss", 3), ("3x2x3", cx.q_minus, "abr", 2)],
)
def test_hard_games_break_a_false_bound(shape, q, concept, loss):
    def breaks(game):
        return q(game, "max", concept) < 1 - Fraction(loss) / 10

    only_draws = settings(max_examples=500, phases=[Phase.generate])
    assert breaks(
        find(hard_games(shape=shape, concept=concept), breaks, settings=only_draws, random=Random(0))
    )


def test_hard_games_shrink():
    game = find(hard_games(shape="3x2x2"), lambda game: cx.q_plus(game, "max", "abr") < 1, random=Random(0))
    counts = Counter(np.asarray(game.welfare).flat)
    assert counts[min(counts)] >= 8 and all(10 % w.denominator == 0 for w in counts)


@pytest.mark.parametrize(("key", "value"), [("game_class", "ordinal"), ("concept", "strict_pne")])
def test_hard_games_name_what_they_cannot_draw(key, value):
    with pytest.raises(cx.InputError, match=f"takes the .*, not {value}"):
        hard_games(**{key: value})
