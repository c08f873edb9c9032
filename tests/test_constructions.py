"""Ladders: found from nothing, right by the definitions, and never said to stretch unless they do."""

import copy
import json
from dataclasses import replace
from fractions import Fraction as F
from functools import cache
from pathlib import Path
from random import Random

import pytest

import cxsearch as cx
import definitions as d
from cxsearch import checker
from cxsearch.archive.construction_finding import lengths_of
from cxsearch.formats.json_game import from_json
from cxsearch.games.ladder import Column, Instance
from cxsearch.problem.constructions import Lengths
from cxsearch.problem.question import Witness
from cxsearch.report import constructions

QUICK = {"jobs": 1, "save": False}
CASES = [
    ("potential", "q-minus", "abr", "every", 2),
    ("potential", "q-minus", "abr", "mean", 2),
    ("potential", "q-plus", "ss", "min", 2),
    ("identical", "q-minus", "ss", "every", 1),
    ("identical", "q-minus", "ss", "max", 1),
]


@cache
def built(game_class="potential", measure="q-minus", concept="abr", evaluator="every"):
    scope = {"game_class": game_class, "measure": measure, "concept": concept, "evaluator": evaluator}
    (result,) = cx.construct(**scope, epsilon=["1/5", "1/23"], **QUICK)
    return result


def recurrent_welfare(game, f):
    U, W = d.tables(game)
    return [[W[a] for a in d.abr(game.shape, V)] for V in (U, d.reduced(game.shape, U, f, [(0, 1)]))]


@pytest.mark.parametrize(("game_class", "measure", "concept", "evaluator", "slope"), CASES)
@pytest.mark.slow
def test_a_ladder_ruins_the_game(game_class, measure, concept, evaluator, slope):
    result = built(game_class, measure, concept, evaluator)
    assert (result.loss_per_action, result.every_length, result.notes) == (slope, True, ())
    for example in result.instances:
        game = example.game
        assert game.shape == example.shape and cx.in_class(game, game_class)
        assert d.epsilon(game.shape, d.tables(game)[0], [(0, 1)]) <= example.epsilon
        for name in ("max", "min", "mean") if evaluator == "every" else [evaluator]:
            before, after = recurrent_welfare(game, {"max": max, "min": min, "mean": sum}[name])
            assert max(after) <= example.instance.bound <= example.epsilon
            assert concept == "ss" or min(before) == 1
            q = (cx.q_minus if measure == "q-minus" else cx.q_plus)(game, name, concept)
            assert q <= example.value <= example.epsilon
        shorter = replace(example.instance, repeats=example.instance.repeats - 1)
        assert shorter.repeats == 0 or shorter.bound > example.epsilon


def changed(ladder, rng):
    """The ladder with one or two of its numbers moved, and with the peak and rest that it then has."""
    for _ in range(rng.choice([1, 2])):
        part = rng.choice(["top", "block", "block", "bottom"])
        columns = list(getattr(ladder, part))
        column = columns[k := rng.randrange(len(columns))]
        rows = [list(row) for row in column.welfare]
        row, step = rng.choice(rows), rng.choice([-1, 1, F(1, 2), F(-1, 2)])
        for x in rng.choice([[0], [1], [0, 1]]):
            row[x] += step
        columns[k] = Column(tuple(map(tuple, rows)), column.own)
        ladder = replace(ladder, **{part: tuple(columns)})
    return replace(ladder, drop=ladder.drop - rng.choice([0, 0, 0, F(1, 2), 1]) * F(1, 2))


@pytest.mark.parametrize("case", CASES[1:4])
def test_what_the_checker_says_of_every_length_is_true_of_long_ladders(case):
    result, rng, outcomes = built(*case[:4]), Random(1), []
    for ladder in (changed(result.ladder, rng) for _ in range(70)):
        outcomes.append((lengths := lengths_of(result.question, ladder)).every)
        for repeats in (lengths.reference + 1, 14) if lengths.reference else ():
            instance = Instance(ladder, repeats, F(1, rng.choice([3, 200])))
            question = result.question.at(instance.shape).within(instance.epsilon)
            assert question.value(Witness(instance.game())) <= instance.bound
    assert 0 < sum(outcomes) < len(outcomes)


def test_a_ladder_that_works_only_while_it_is_short_does_not_stretch():
    """Play rests at its top, which stays below `rest` for four repeats."""
    flat = {"welfare": [["2", "2"], ["2", "2"]], "own": ["0", "0"]}
    given = {"top": [flat], "block": [flat], "bottom": [flat], "trim": [0, 0], "drop": "1", "peak": "2"}
    ladder = checker.ladders.Ladder(given | {"rest": "6"}, "identical", "max", "q-minus", "ss")
    assert [ladder.works(repeats) for repeats in (1, 3, 4, 5)] == [True, True, True, False]
    assert not ladder.stretches(3)


def test_without_the_argument_only_the_lengths_are_claimed():
    result = replace(built(), lengths=Lengths((1, 2, 4)))
    assert not constructions.as_json(result)["every_length"]
    assert constructions.sections(result)[0].heading.startswith(
        "For R = 1, 2, 4, the lengths that were checked"
    )


@pytest.mark.parametrize("case", [CASES[0], CASES[3]])
@pytest.mark.parametrize("repeats", [1, 3])
def test_the_printed_construction_is_the_game(case, repeats):
    """A reader who has only the printed entries and labels builds the same tables."""
    result, eps = built(*case[:4]), F(1, 50)
    game = Instance(result.ladder, repeats, eps).game()

    def number(text, k):
        text = text.removeprefix("a₃ = ").replace("−", "-")
        for name in "kRε":
            text = "".join(
                c + "*" * (c in "0123456789)kR" and n == name)
                for c, n in zip(text, text[1:] + " ", strict=True)
            )
        return checker.operators.arithmetic(text, k=F(k), R=F(repeats), ε=eps)

    W, own = {}, {}
    for matrix in (m for s in constructions.sections(result) for group in s.matrices for m in group):
        for k in range(repeats):
            for label, cells in zip(matrix.rows, matrix.cells, strict=True):
                for x, cell in enumerate(cells):
                    if label == "U₁ − W":
                        own[x, number(matrix.level, k)] = number(cell, k)
                    else:
                        W[number(label, k), x, number(matrix.level, k)] = number(cell, k)
    U, welfare = d.tables(game)
    assert W.keys() <= welfare.keys() and welfare == {a: W.get(a, 0) for a in welfare}
    assert U[0] == {a: w + own.get(a[1:], 0) for a, w in welfare.items()} and U[1] == U[2] == welfare


def test_the_command_archives_the_block(run, archived):
    (result,) = run("construct --epsilon 1/100 --jobs 1 --json --out game.npz").json["results"]
    (instance,) = result["instances"]
    assert (result["loss_per_action"], result["every_length"]) == ("2", True)
    game, path = cx.load("game.npz"), Path(result["finding"])
    assert list(game.shape) == instance["shape"] and game.profiles <= 5616 and path.stat().st_size < 4000
    assert cx.q_minus(game, "mean", "abr") == F(instance["value"]) <= F(1, 100)
    assert checker.check(json.loads(path.read_text())) == []
    run("construct --epsilon 1/100 --jobs 1 --out block.tex")
    assert archived() == [path] and r"1 - (4k + " in Path("block.tex").read_text()
    assert "at every length" in run("findings show construction").stdout
    assert run("findings export construction --format latex").stdout == Path("block.tex").read_text()
    assert from_json(json.loads(run("findings export construction").stdout)) == game
    assert "findings export" in run(f"analyze {path}", 2).stderr
    assert run("findings check --prove --json").json["failed"] == 0
    run("report")
    assert ">Constructions</h2>" in Path("report.html").read_text()


EDITS = [
    lambda x: x["ladder"].update(drop="5"),
    lambda x: x["ladder"].update(rest="0"),
    lambda x: x["ladder"].update(peak="9"),
    lambda x: x["ladder"].update(trim=[2, 3]),
    lambda x: x["ladder"]["block"][0].update(own=["0", "3"]),
    lambda x: x["ladder"]["block"].reverse(),
    lambda x: x["ladder"].update(block=[]),
    lambda x: x["scope"].update({"class": "identical"}),
    lambda x: x["scope"].update(hide="1:3"),
    lambda x: x["scope"].update(epsilon="1/1000"),
    lambda x: x["subject"].update(concept="pne"),
    lambda x: x["shows"].update(loss_per_action="3"),
    lambda x: x["shows"].update(reference=None),
    lambda x: x["shows"].update(reference=1),
    lambda x: x["shows"].update(lengths=[2, 3]),
    lambda x: x["instances"][0].update(value="0"),
    lambda x: x["instances"][0].update(epsilon="0"),
    lambda x: x["instances"][0].update(repeats=1),
    lambda x: x.update(value="0"),
]


def test_an_edited_construction_fails(run):
    path = Path(run("construct --jobs 1 --json").json["results"][0]["finding"])
    true = json.loads(path.read_text())
    for edit in EDITS:
        edit(document := copy.deepcopy(true))
        with pytest.raises(checker.Rejected):
            checker.check(document)
        path.write_text(json.dumps(document))
        run("findings check", 1)


def test_a_game_past_the_limit_is_listed_and_the_rest_is_kept(run):
    (result,) = run("construct --epsilon 1e-6 --epsilon 1/10 --jobs 1 --json").json["results"]
    assert [x["value"] is None for x in result["instances"]] == [True, False]
    assert "the limit is 20,000,000" in result["notes"][0]
    failed = run("construct --epsilon 1e-6 --jobs 1 --out game.json", 2)
    assert "The block" in failed.stdout and "game.json was not written" in failed.stderr
    assert run("findings check --json").json["checked"] == 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--class marginal", "no ladder for the class marginal"),
        ("--hide all:2", "no ladder for the links"),
        ("--hide none", "no ladder for the links"),
        ("--concept pne", "abr or ss"),
        ("--epsilon 0", "above 0"),
        ("--epsilon any", "above 0"),
        ("--evaluator every-proxy", "every-proxy"),
        ("--epsilon 1/5 --epsilon 1/6 --out game.json", "holds one game"),
        ("--out game.doc", "end the name in"),
    ],
)
def test_what_has_no_ladder_is_refused(run, options, cause):
    assert cause in run(f"construct {options}", 2).stderr


def test_no_ladder_is_no_proof(run):
    (result,) = run("construct --class identical --evaluator max --jobs 1 --json", 1).json["results"]
    assert result["block"] is result["finding"] is None and "does not prove" in result["notes"][0]


@pytest.mark.parametrize(
    ("shape", "hide", "evaluator", "loss"),
    [
        ("6x2x7", "1:2", "every", 9),
        ("2x5x6", "3:1", "min", 7),
        ("5x3x5", "1:2", "mean", 7),
        ("5x4x2x5", "1:2,3:2", "every", 7),
    ],
)
def test_the_engine_fits_a_ladder_to_the_shape(shape, hide, evaluator, loss):
    scope = {"shape": shape, "hide": hide, "evaluator": evaluator, "epsilon": "1/20"}
    (result,) = cx.minimize(**scope, engine="ladder", target=1 - F(loss, 20), **QUICK)
    game = result.game
    assert (result.engine, "x".join(map(str, game.shape))) == ("ladder", shape) and result.loss >= loss
    assert cx.q_minus(game, evaluator.replace("every", "mean"), "abr", hide=hide) == result.value
    assert cx.epsilon(game, hide) <= F(1, 20) and cx.in_class(game, "potential")


def test_a_frontier_takes_the_shortest_ladder():
    shapes = ["6x2x6", "7x2x8", "20x2x20"]
    results = cx.frontier(shape=shapes, target="1/10", evaluator="every", engine="ladder", **QUICK)
    assert results[-1].shape == (6, 2, 6) and results[-1].value <= F(1, 10)


def test_a_large_witness_is_archived_as_its_ladder(run):
    scope = "--shape 120x2x110 --epsilon 1/200 --evaluator max --jobs 1 --json"
    (least,) = run(f"minimize {scope}").json["results"]
    (false,) = run(f"hunt 'q_minus(abr) >= 1/100' {scope}", 1).json["results"]
    for result in (least, false):
        assert cx.q_minus(from_json(result["game"]), "max", "abr") < F(1, 100)
        assert json.loads(Path(result["finding"]).read_text())["kind"] == "construction"
    run("findings check")


def test_a_large_shape_with_no_ladder_is_refused(run):
    assert "the limit for solver engines" in run("minimize --shape 100x100 --shape 90x2x90", 2).stderr
    assert "no ladder fits shape 3x2x3" in run("minimize --shape 3x2x3 --engine ladder", 2).stderr
