"""Exact numbers, normalisation, classes, links and evaluators."""

import pickle
from decimal import Decimal
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cxsearch as cx
from cxsearch.games import exact
from cxsearch.games.evaluators import Family
from cxsearch.games.links import parse_links
from cxsearch.games.reduction import admits, sorted_dominance
from cxsearch.games.shapes import parse_shape, shapes_up_to
from cxsearch.strategies import potential_games

PENNIES = [[[1, -1], [-1, 1]], [[-1, 1], [1, -1]]]


@pytest.mark.parametrize(
    "tenth",
    [
        0.1,
        "0.1",
        "1/10",
        "1e-1",
        " +.1 ",
        "1E-01",
        "2/20",
        "1 / 10",
        F(1, 10),
        Decimal("0.10"),
        np.float32(0.1),
    ],
)
def test_a_number_means_the_decimal_as_written(tenth):
    assert exact.rational(tenth) == F(1, 10)
    assert cx.Game(welfare=[[1, tenth]]).welfare[0, 1] == F(1, 10)


@given(
    st.lists(
        st.floats(allow_nan=False, allow_infinity=False) | st.decimals(-9, 9, places=3).map(float), min_size=1
    )
)
def test_float_arrays_are_read_as_they_print(values):
    tops, denominator = exact.over_denominator(np.array(values), "test")
    assert [exact.scalar(top) / denominator for top in tops] == [F(repr(x)) for x in values]


@given(st.lists(st.fractions() | st.integers(), min_size=1), st.fractions(min_value=F(1, 99)))
def test_tables_of_fractions_round_trip_through_text(values, unit):
    tops, denominator = exact.over_denominator(np.array(list(map(str, values)), object), "test")
    assert exact.Table(tops, denominator * unit).strings() == [str(x / unit) for x in values]


def test_a_float_sum_is_no_tie():
    game = cx.Game(welfare=[[0.3], [0.1 + 0.2]], keep_digits=True)
    assert cx.pne(game) == {(1, 0)}


@pytest.mark.parametrize(
    ("arguments", "source", "shift", "scale", "welfare"),
    [
        ({"welfare": [[2, 1], [1, 4]]}, "supplied", 0, 4, [2, 1, 1, 4]),
        ({"welfare": [[-1, 1], [0, 3]]}, "supplied", 1, 4, [0, 2, 1, 4]),
        ({"utilities": [[[2, 1], [1, 4]]] * 2}, "common", 0, 4, [2, 1, 1, 4]),
        ({"utilities": [[[3, 0], [5, 1]], [[3, 5], [0, 1]]]}, "potential", 0, 3, [0, 2, 2, 3]),
        ({"utilities": [[[3, 0], [5, 1]], [[3, 5], [0, 1]]], "welfare": "sum"}, "sum", 0, 6, [6, 5, 5, 2]),
        ({"utilities": [[[2, 0], [0, 1]], [[0, 1], [1, 0]]]}, "sum", 0, 2, [2, 1, 1, 1]),
    ],
)
def test_welfare_is_chosen_and_normalised(arguments, source, shift, scale, welfare):
    game = cx.Game(**arguments)
    assert (game.normalisation.source, game.normalisation.shift, game.normalisation.scale) == (
        source,
        shift,
        scale,
    )
    assert list(np.asarray(game.welfare).ravel()) == [F(w, scale) for w in welfare]
    if "utilities" in arguments:
        assert game.utilities[0][0, 0] == F(arguments["utilities"][0][0][0], scale)


def test_a_zero_sum_game_has_sets_but_no_quality():
    game = cx.Game(PENNIES)
    assert (game.utilities[0][0, 1], len(cx.ss(game)), cx.q_minus(game, "max", "abr")) == (-1, 4, None)


def test_a_game_is_immutable_and_owns_its_arrays():
    source = np.array(PENNIES)
    game = cx.Game(source)
    source[0, 0, 0] = 9
    assert game == cx.Game(PENNIES) == pickle.loads(pickle.dumps(game))
    assert hash(game) == hash(cx.Game(PENNIES))
    with pytest.raises(AttributeError):
        game.shape = (1,)
    with pytest.raises(ValueError, match="read-only"):
        game.payoffs[0, 0, 0] = 2


def test_a_game_from_a_function():
    game = cx.Game.from_function("2x3", lambda a: (a[0] + a[1], a[0] * a[1]), lambda a: 1 + a[1])
    assert (game.utilities[0][1, 2], game.utilities[1][1, 2], game.welfare[0, 0]) == (1, F(2, 3), F(1, 3))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: cx.Game([[[1, 2], [3]], [[1, 2], [3, 4]]]), "ragged"),
        (lambda: cx.Game(welfare=[[1, [2]], [3, 4]]), "ragged"),
        (lambda: cx.Game(welfare=[[1, float("nan")]]), "nan"),
        (lambda: cx.Game(welfare=np.array([[1, np.inf]])), "inf"),
        (lambda: cx.Game(welfare=[[1, None]]), "None"),
        (lambda: cx.Game(welfare=[[1, True]]), "True"),
        (lambda: cx.Game(welfare=[[1, "1/0"]]), "zero"),
        (lambda: cx.Game(welfare=[["1e999999999"]]), "1,000 digits"),
        (lambda: cx.Game(welfare=[[10**1000]]), "1,000 digits"),
        (lambda: cx.Game(welfare=[]), "at least one action"),
        (lambda: cx.Game([[[1, 2], [3, 4]]]), "each player"),
        (lambda: cx.Game(PENNIES, [[1, 2]]), "shape 1x2"),
        (lambda: cx.Game(PENNIES, "potential"), "no exact potential"),
        (lambda: cx.Game(welfare=np.broadcast_to(1, (5000, 5000))), "20,000,000"),
        (lambda: cx.Game(welfare=np.ones((1,) * 25)), "24 players"),
        (lambda: cx.reduce(cx.Game(PENNIES), "mena"), "did you mean 'mean'"),
        (lambda: cx.reduce(cx.Game(PENNIES), "hurwicz:2"), "from 0 to 1"),
        (lambda: cx.reduce(cx.Game(PENNIES), "every"), "family"),
        (lambda: cx.reduce(cx.Game(PENNIES), "max", "1:3"), "Player 3"),
        (lambda: cx.reduce(cx.Game(PENNIES), "max", "0:1"), "count from 1"),
        (lambda: cx.reduce(cx.Game(PENNIES), "max", "2:2"), "herself"),
        (lambda: cx.paper_game("theorem-5", "1e-9"), "20,000,000"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(cx.InputError, match=cause):
        call()


@pytest.mark.parametrize(
    "spelling", ["2x3x2", "2X3X2", "2×3×2", "2,3,2", " 2 x 3 x 2 ", "(2, 3, 2)", [2, 3, 2]]
)
def test_shapes_as_people_type_them(spelling):
    assert parse_shape(spelling) == (2, 3, 2)


def test_shapes_come_smallest_first_and_once():
    assert shapes_up_to(8, 2) == [(2, 2), (3, 2), (2, 3), (4, 2), (2, 4), (2, 2, 2)]
    assert [s for s in shapes_up_to(24, 2) if len(s) == 4 and s[:2] == (2, 2)] == [(2, 2, 2, 2), (2, 2, 3, 2)]


def test_links():
    assert parse_links("ALL:2", 3) == parse_links([(3, 2), (1, 2)], 3) == ((0, 1), (2, 1))


@pytest.mark.parametrize("name", ["sum", "max", "min", "mean", "median", "hurwicz:1/4"])
@given(
    st.lists(st.tuples(st.fractions(), st.fractions(min_value=F(1, 50))), min_size=1, max_size=6),
    st.randoms(),
)
def test_proposition_2(name, pairs, random):
    def f(payoffs):
        return cx.reduce(cx.Game([[payoffs], [payoffs]], [[1] * len(payoffs)]), name).utilities[0][0, 0]

    low = sorted(x for x, _ in pairs)
    assert f([x + rise for x, rise in pairs]) > f(low) == f(random.sample(low, len(low)))
    assert name == "sum" or low[0] <= f(low) <= low[-1]


def test_evaluators_act_on_multisets():
    game = cx.Game(welfare=[[1, 1, 0]])
    assert cx.reduce(game, "mean").utilities[0][0, 2] == F(2, 3)
    assert cx.reduce(game, lambda payoffs: payoffs[1] / 7).utilities[0][0, 2] == F(1, 7)


@given(potential_games(epsilon="1/2"))
def test_sorted_dominance_fixes_the_sets_for_any_acceptable_evaluator(game):
    reductions = [
        cx.reduce(game, f) for f in ("max", "min", "sum", "median", lambda s: s[0] ** 3 + 5 * s[-1])
    ]
    assert all(admits(Family.ACCEPTABLE, game, reduced) for reduced in reductions)
    if sorted_dominance(game):
        assert len({(cx.pne(reduced), cx.abr(reduced)) for reduced in reductions}) == 1
    else:
        assert cx.q_minus(game, "every", "abr") is None


def test_families_reject_tables_outside_them():
    game = cx.Game(welfare=[[4, 3], [2, 1]])
    backwards, summed = cx.reduce(game, lambda s: -s[0]), cx.reduce(game, "sum")
    assert [admits(family, game, backwards) for family in Family] == [False, False, True]
    assert [admits(family, game, summed) for family in Family] == [True, False, True]
    assert not admits(Family.PROXY, game, game)
