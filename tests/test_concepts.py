"""Every concept against a brute-force reading of its definition."""

from fractions import Fraction
from math import prod

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cxsearch as cx
import definitions as d
from cxsearch.games.exact import NARROW
from cxsearch.games.links import parse_links
from cxsearch.kernels import dispatch as sweep

# Small pools make ties; the large values straddle the int64 path's bound and 2^63.
POOLS = [
    range(2),
    range(-3, 4),
    range(100),
    [-NARROW + 1, 0, 1, NARROW - 2, NARROW - 1],
    [0, 1, 2**63, 2**63 + 1, 2**64, -(2**70)],
    [Fraction(k, p) for k in (1, 2) for p in (3, 7, 2**300 + 1, 3**200)],
]


@st.composite
def any_games(draw, players=1, most=18):
    shape = draw(st.lists(st.integers(1, 4), min_size=players, max_size=4).filter(lambda s: prod(s) <= most))
    size = len(shape) * prod(shape)
    entries = draw(st.lists(st.sampled_from(draw(st.sampled_from(POOLS))), min_size=size, max_size=size))
    return cx.Game(np.array(entries, object).reshape(len(shape), *shape))


@pytest.mark.parametrize("small", [-1, 10**9], ids=["compiled", "uncompiled"])
@settings(max_examples=200)
@given(game=any_games())
def test_sets_match_their_definitions(small, game):
    shape, (U, _) = game.shape, d.tables(game)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sweep, "_SMALL_PAYOFFS", small)
        patch.setattr(sweep, "_calls", 0)
        assert cx.pne(game) == d.pne(shape, U)
        assert cx.abr_classes(game) == d.abr_classes(shape, U)
        assert cx.abr(game) == d.abr(shape, U)
        assert cx.ss(game) == d.ss(shape, U)
        v = cx.stochastic_potential(game)
    assert {a: v[a] for a in U[0]} == d.potentials_by_elimination(shape, U)


@settings(max_examples=40)
@given(any_games(most=9))
def test_potentials_are_minimum_arborescences(game):
    U = [
        {a: u[a] if game.payoffs.dtype == object else int(u[a]) for a in d.profiles(game.shape)}
        for u in game.payoffs
    ]
    v = cx.stochastic_potential(game)
    assert {a: v[a] * game.unit for a in U[0]} == d.potentials_by_trees(game.shape, U)


@given(any_games())
def test_paths_match_their_definitions(game):
    shape, (U, _) = game.shape, d.tables(game)
    graph, equilibria = d.reply_graph(shape, U), d.pne(shape, U)
    assert cx.strict_pne(game) == {a for a in graph if not graph.out_degree(a)}
    assert cx.best_reply_paths_end(game) == nx.is_directed_acyclic_graph(graph)
    assert cx.weakly_acyclic(game) == all((nx.descendants(graph, a) | {a}) & equilibria for a in graph)


@settings(max_examples=150)
@given(any_games(players=2), st.sampled_from(list(d.EVALUATORS)), st.data())
def test_reduction_and_quality_match_their_definitions(game, name, data):
    hide = data.draw(st.sampled_from(["1:2", "1:2,2:1", "all:2"] + ["1:2,1:3"] * (game.players > 2)))
    shape, (U, W), links = game.shape, d.tables(game), parse_links(hide, game.players)
    blind, proxies = cx.reduce(game, name, hide), d.reduced(shape, U, d.EVALUATORS[name], links)
    assert d.tables(blind) == (proxies, W)
    assert cx.epsilon(game, hide) == d.epsilon(shape, U, links)
    assert cx.mpd(game, blind) == d.mpd(shape, U, proxies)
    for concept in d.CONCEPTS:
        measured = cx.q_minus(game, name, concept, hide), cx.q_plus(game, name, concept, hide)
        assert measured == d.quality(shape, U, W, d.EVALUATORS[name], concept, links)


@pytest.mark.parametrize("shape", [(2, 2, 2), (5, 3, 4), (2,) * 7, (30, 3, 30)])
@pytest.mark.parametrize("top", [3, 1000])
def test_equation_5_on_larger_potential_games(shape, top):
    rng = np.random.default_rng(5)
    for _ in range(10):
        w = rng.integers(0, top, shape)
        game = cx.Game([w + rng.integers(0, top, shape).take([0], i) for i in range(len(shape))], w)
        assert cx.ss(game) == set(map(tuple, np.argwhere(w == w.max())))
        assert (cx.stochastic_potential(game).numerators == w.max() - w).all()


@pytest.mark.parametrize("shape", [(2, 2, 2), (3, 3, 3), (6, 2, 6), (2,) * 6, (1, 5)])
@pytest.mark.parametrize("top", [2, 5, 100])
def test_the_early_end_finds_the_least_potentials(shape, top):
    rng = np.random.default_rng(7)
    stack = rng.integers(0, top, (300, 1, *shape)) * 2 + rng.integers(0, top, (300, len(shape), *shape))
    for concept in ("pne", "abr"):
        masks = getattr(cx.batch, concept)(stack[:20])
        for u, mask in zip(stack, masks, strict=False):
            assert set(map(tuple, np.argwhere(mask))) == getattr(cx, concept)(cx.Game(u))
    for u, mask in zip(stack, cx.batch.ss(stack), strict=True):
        assert (mask == (cx.stochastic_potential(cx.Game(u)).numerators == 0)).all()


def test_batches_are_exact_past_int64():
    stack = np.random.default_rng(1).integers(0, 4, (30, 3, 2, 2, 2))
    for wide in (
        stack.astype(object) * 2**70,
        stack.astype(np.uint64) * np.uint64(2**62),
        (stack - 2) * 2**62,
    ):
        assert (cx.batch.ss(wide) == cx.batch.ss(stack)).all()
    assert cx.batch.abr(stack[:0]).shape == (0, 2, 2, 2)
    with pytest.raises(cx.InputError, match="games, players"):
        cx.batch.ss(stack[:, :2])


@pytest.mark.parametrize("evaluator", ["max", "min", "mean", "sum", "every"])
@pytest.mark.parametrize(
    ("name", "epsilon", "shape", "game_class"),
    [
        ("theorem-5", "3/5", (4, 3, 3), "potential"),
        ("theorem-5", "1/10", (54, 3, 53), "potential"),
        ("theorem-10", "1/2", (5, 2, 4), "identical"),
        ("theorem-10", "1/10", (37, 2, 36), "identical"),
    ],
)
def test_the_papers_games_have_their_known_values(name, epsilon, shape, game_class, evaluator):
    game = cx.paper_game(name, epsilon)
    assert (game.shape, cx.epsilon(game)) == (shape, Fraction(epsilon))
    assert cx.in_class(game, game_class)
    assert cx.q_minus(game, evaluator, "ss") == Fraction(epsilon)
    if name == "theorem-5":
        assert cx.q_minus(game, evaluator, "abr") == Fraction(epsilon)


@pytest.mark.parametrize("delta", [Fraction(1, 10), Fraction(1, 1000), Fraction(49, 100)])
def test_the_introductions_game(delta):
    assert cx.q_minus(cx.paper_game("introduction", delta), "every", "abr") == 5 * delta / (3 - delta)
