"""`frontier`, `generate`, and the embeddings that they rest on."""

import csv
from fractions import Fraction as F
from itertools import combinations, permutations, product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cxsearch as cx
from cxsearch.games.space import CLASSES
from cxsearch.problem.question import Witness
from cxsearch.runtime import workers
from cxsearch.strategies import games, shapes
from cxsearch.witnesses.embedding import embeddings, select


@given(st.sampled_from(list(CLASSES)), st.sampled_from(["max", "mean", "every"]), st.data())
def test_copying_actions_and_adding_players_keeps_q(game_class, evaluator, data):
    game = data.draw(games(shape=shapes(max_players=3), game_class=game_class))
    larger = (game.shape[0] + 2, game.shape[1], *(k + 1 for k in game.shape[2:]), 2)
    for copy in embeddings(Witness(game), CLASSES[game_class], larger):
        assert copy.game.shape == larger
        assert cx.in_class(copy.game, game_class)
        for q, concept in product((cx.q_minus, cx.q_plus), ("pne", "abr", "ss")):
            assert q(copy.game, evaluator, concept) == q(game, evaluator, concept)


MAP = "frontier --measure q-plus --concept ss --evaluator max --shape 2x2x2 --shape 2x2 --jobs 1 --json"


def test_a_map_with_its_table_and_picture(run):
    results = run(f"{MAP} --epsilon 1/100 --epsilon 0.05 --csv out.csv --plot out.svg").json["results"]
    assert [result["infimum"] for result in results] == ["49/50", "24/25", "9/10", "4/5"]
    assert [result["paper_bound"] for result in results] == ["17/25", "9/25", "0", "0"]
    assert len(list(csv.DictReader(Path("out.csv").read_text(encoding="utf-8").splitlines()))) == 4
    assert "<svg" in Path("out.svg").read_text(encoding="utf-8")


def test_an_interrupted_map_resumes_without_redoing_finished_cells(run, monkeypatch):
    perform, shapes_seen, stop = workers.perform, [], [(2, 2, 2)]

    def watched(order, event):
        shapes_seen.append(order.task.arguments[0].space.shape)
        if shapes_seen[-1] in stop:
            raise KeyboardInterrupt
        return perform(order, event)

    monkeypatch.setattr(workers, "perform", watched)
    first = run(MAP, 130).json["results"]
    assert [result["infimum"] for result in first] == ["4/5", None]
    shapes_seen.clear()
    stop.clear()
    assert [result["infimum"] for result in run(MAP).json["results"]] == ["4/5", "3/5"]
    assert (2, 2) not in shapes_seen


def test_an_edited_journal_is_not_believed(run):
    run(MAP)
    for path in Path("findings/.frontier").glob("*.json"):
        path.write_text(path.read_text().replace('"floor": ["3/5"', '"floor": ["7/10"'))
    assert [result["lower_bound"] for result in run(MAP).json["results"]] == ["4/5", "3/5"]


def test_a_larger_shape_is_never_worse():
    results = cx.frontier(
        shape=["2x2x2", "9x2x9", "2x2x2x2x2"], evaluator="mean", work=0.6, jobs=1, save=False
    )
    assert results[0].value >= max(results[1].value, results[2].value)


def test_the_smallest_shape_for_a_target(run):
    results = run("frontier --target 0.75 --evaluator max --jobs 1 --json").json["results"]
    assert [(result["shape"], result["reaches"]) for result in results[:1]] == [([2, 2, 2], False)]
    assert (np.prod(results[-1]["shape"]), results[-1]["reaches"]) == (12, True)
    assert F(results[-1]["value"]) <= F(3, 4)
    assert "Proved unable: 2x2x2" in run("frontier --target 0.75 --evaluator max --jobs 1").stdout


@pytest.mark.parametrize(
    ("where", "engine", "test"),
    [
        (None, "auto", lambda game: True),
        ("len(pne(G)) == 1", "cpsat", lambda game: len(cx.pne(game)) == 1),
        ("q_minus(abr) < 0.86", "auto", lambda game: cx.q_minus(game, "max", "abr") < F(86, 100)),
    ],
)
def test_generated_games_meet_the_condition_and_differ(where, engine, test):
    made = cx.generate(8, where=where, engine=engine, jobs=1)
    assert len(made) == 8
    assert all(
        test(game) and cx.in_class(game, "potential") and cx.epsilon(game) <= F(1, 10) for game in made
    )
    for one, other in combinations(made, 2):
        assert all(
            select(Witness(one), CLASSES["potential"], order).game != other
            for order in product(permutations(range(2)), repeat=3)
        )


def test_generate_writes_files_and_says_when_it_cannot(run):
    files = run("generate --class marginal --shape 3x2 --count 5 --out games --jobs 1 --json").json["files"]
    assert [cx.in_class(cx.load(path), "marginal") for path in files] == [True] * 5
    assert "proved" in run("generate --where 'len(pne(G)) == 0' --out none --jobs 1", 2).stderr
    assert (
        "found 1 of"
        in run("generate --class identical --shape 1x1 --count 2 --out one --work 1 --jobs 1", 1).stderr
    )


def test_a_cell_with_nothing_left_to_try_makes_way_for_the_next():
    results = cx.frontier(shape="5x3x5", epsilon="1/2", evaluator=["max", "min"], jobs=1, work=40, save=False)
    assert [result.infimum for result in results] == [0] * 2
