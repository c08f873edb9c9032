"""The five rules under the three failures: on given games, on unknown ones, and in the archive."""

import json
from dataclasses import replace
from fractions import Fraction as F
from itertools import pairwise, permutations, product
from math import prod
from pathlib import Path
from random import Random

import numpy as np
import pytest

import contract
import cxsearch as cx
import definitions as d
from cxsearch.checker.__main__ import main as checker_main
from cxsearch.concepts.definitions.abr import ABR
from cxsearch.concepts.definitions.ss import SS
from cxsearch.concepts.descent import descent
from cxsearch.dynamics import rules
from cxsearch.errors import InputError, LimitError
from cxsearch.games.space import Space
from cxsearch.lemmas.loss_bound import LossBound
from cxsearch.lemmas.registry import IN_QUERIES, serving
from cxsearch.problem.question import Witness
from learning import FAILURES, RULES, Chain

COMBINATIONS = list(product(RULES, FAILURES))
SHAPES = [(2, 2), (2, 2, 2), (3, 2), (2, 3), (1, 3), (3, 1), (4, 2), (2, 1, 2), (1, 1)]
Q_PLUS = "minimize --measure q-plus --concept ss --epsilon 1/100 --jobs 1"


def cases(rule, failure, count, huge=False):
    """Payoffs with many ties, one link or two, and the keywords that fail them."""
    random = Random(rule + failure)
    for _ in range(count):
        shape, top = random.choice(SHAPES), random.choice([1, 3, 6])
        size = random.choice([1, 1, 2**54, 10**30]) if huge else 1
        entries = [
            random.randint(0, top) * size + random.randint(0, size > 1) for _ in range(3 * prod(shape))
        ]
        u = np.array(entries, object).reshape(3, *shape)[: len(shape)]
        links = sorted(random.sample(list(permutations(range(len(shape)), 2)), random.randint(1, 2)))
        f = None if failure == "last-seen" else random.choice(["max", "min", "mean", "sum"])
        U = [{a: F(own[a]) for a in d.profiles(shape)} for own in u]
        plain = shape, U, rule, failure, links, d.EVALUATORS[f or "max"]
        yield u, plain, {"evaluator": f, "hide": [(i + 1, j + 1) for i, j in links], "failure": failure}


def question(game_class, measure, concept, rule, failure, *more, **scope):
    asked = contract.objective(game_class, measure, concept, *more, **scope)
    return replace(asked, dynamics=rules.PAPER.given(rule, failure))


@pytest.mark.parametrize(("rule", "failure"), COMBINATIONS)
def test_the_sets_are_those_of_the_definitions(rule, failure):
    for u, plain, how in cases(rule, failure, 25, huge=True):
        game, after, before = cx.Game(u), Chain(*plain), Chain(*plain[:3])
        for played, chain, keywords in ((game, before, {}), (cx.reduce(game, **how), after, how)):
            for name, expected in (("abr", chain.abr()), ("ss", chain.ss())):
                assert getattr(cx, name)(played, rule=rule) == expected, (name, u, keywords)
                marks = getattr(cx.batch, name)(np.array([u[::-1], u]), rule, **keywords)
                assert set(map(tuple, np.argwhere(marks[1]))) == expected, (name, u, keywords)


@pytest.mark.parametrize(("rule", "failure"), COMBINATIONS)
def test_finite_beta_is_the_chain_s_own_and_its_mass_ends_on_the_stable_set(rule, failure):
    drop = None if failure == "permanent" else F(1, 5)
    for u, plain, how in cases(rule, failure, 8):
        (result,) = cx.analyze(cx.Game(u), rule=rule, beta=["1/2", 300], drop=drop, **how).results
        mild, sharp = (x.distribution for x in result.logit)
        assert mild == pytest.approx(Chain(*plain, 0.5, 0.2).distribution(), abs=1e-9), (u, how)
        assert set(map(tuple, np.argwhere(sharp > 1e-9))) == Chain(*plain).ss(), (u, how)


@pytest.mark.parametrize(("rule", "failure"), COMBINATIONS)
def test_the_way_down_is_made_of_the_process_s_moves(rule, failure):
    steps = 0
    for u, plain, how in cases(rule, failure, 20):
        (result,) = cx.analyze(cx.Game(u), rule=rule, **how).results
        chain, scale = Chain(*plain), result.failure.game.normalisation.scale
        for a, b in pairwise(descent(result.failure, SS.under(rules.RULES[rule])) or ()):
            resistance = chain.resistances[(a.profile, a.memory), (b.profile, b.memory)]
            assert resistance == b.resistance * (1 if rule == "mistakes" else scale), (u, how)
            assert b.movers == tuple(np.flatnonzero(np.subtract(a.profile, b.profile)))
            steps += 1
    assert steps


@pytest.mark.parametrize(
    ("rule", "W", "stable"),
    [
        ("synchronous", [3, 4, 4, 0, 0, 3, 2, 2], {(0, 1, 1), (1, 0, 0)}),
        ("independent", [2, 0, 0, 0, 0, 4, 3, 4], {(0, 0, 0)}),
    ],
)
def test_revising_together_can_miss_the_optimum(rule, W, stable):
    assert cx.ss(cx.Game([np.reshape(W, (2, 2, 2))] * 3), rule=rule) == stable


@pytest.mark.parametrize("rule", RULES[1:])
def test_a_concept_has_the_properties_that_it_declares_under_each_rule(rule):
    for concept in {x.under(rules.RULES[rule]) for x in (ABR, SS)} - {ABR}:
        contract.check_concept(concept)


@pytest.mark.parametrize(("rule", "failure"), COMBINATIONS)
def test_the_infimum_is_the_same_with_and_without_each_lemma(rule, failure):
    for game_class, measure, concept in (("potential", "q-minus", "abr"), ("identical", "q-plus", "ss")):
        asked = question(game_class, measure, concept, rule, failure)
        in_turn = rule == "logit" or (rule, concept) == ("mistakes", "abr")
        assert ({"path", "loss-bound"} & contract.check_infimum(asked) != set()) == in_turn


@pytest.mark.parametrize("failure", FAILURES[1:])
@pytest.mark.parametrize(("measure", "concept"), [("q-minus", "abr"), ("q-minus", "ss"), ("q-plus", "ss")])
def test_a_drawn_game_has_its_path_when_links_come_and_go(failure, measure, concept):
    for shape, hide in (("3x2", "1:2"), ("2x2", "1:2,2:1"), ("2x2x2", "1:2"), ("2x2x2", "all:2")):
        asked = question("potential", measure, concept, "logit", failure, "max", shape, "1/4", hide)
        assert {"path", "loss-bound"} <= {x.name for x in serving(asked, IN_QUERIES)}
        games = contract.members(asked.space, 25)
        contract.check_admitted(asked, Witness(min(games, key=lambda g: asked.value(Witness(g)) or 9)))


@pytest.mark.slow
def test_the_loss_under_memory_taken_for_that_of_max_is_caught(monkeypatch):
    monkeypatch.setattr(LossBound, "errors", lambda self, question: {0: F(1)})
    with pytest.raises(AssertionError):
        contract.check_infimum(question("identical", "q-plus", "ss", "logit", "last-seen", shape="2x2x2"))


@pytest.mark.parametrize(
    ("options", "losses"),
    [
        ("--failure intermittent --evaluator max", (2, 4)),
        ("--failure last-seen", (3, 4)),
        ("--rule metropolis --evaluator max", (2, 4)),
    ],
)
@pytest.mark.slow
def test_the_known_losses_are_exact_and_saved(run, options, losses):
    for game_class, loss in zip(("identical", "potential"), losses, strict=True):
        (result,) = run(f"{Q_PLUS} --class {game_class} {options} --json").json["results"]
        assert (F(result["infimum"]), result["attained"]) == (1 - F(loss, 100), True)
    run("findings check --prove")
    option = " ".join(options.split()[:2])
    assert len(run(f"findings list {option} --json").json["findings"]) == 4
    assert run("findings list --rule synchronous --json").json["findings"] == []


@pytest.mark.parametrize(("rule", "failure"), COMBINATIONS[1:])
def test_a_finding_keeps_its_dynamics_and_the_checker_needs_them(rule, failure):
    claim, scope = "ss(Gf) == ss(G) and abr(Gf) == abr(G)", {"rule": rule, "failure": failure}
    scope |= {} if failure == "last-seen" else {"evaluator": "mean"}
    (found,) = cx.hunt(claim, shape="2x2x2", game_class="general", epsilon="any", jobs=1, time=9, **scope)
    document = json.loads(Path(found.finding).read_bytes())
    assert {key: document["scope"].get(key) for key in ("rule", "failure")} == {
        "rule": None if rule == "logit" else rule,
        "failure": None if failure == "permanent" else failure,
    }
    assert checker_main([str(found.finding)]) == 0
    potentials, name = document["certificates"]["potentials"], f"ss(Gf, rule='{rule}')"
    table = np.array(potentials[name], object)
    table.flat[-1] = str(F(table.flat[-1]) + 1)
    potentials[name] = table.tolist()
    Path("altered.json").write_text(json.dumps(document))
    assert checker_main(["altered.json"]) == 1


def test_one_claim_compares_several_dynamics():
    claim = 'ss(G, rule="metropolis") == ss(G) and optima <= abr(G, rule="metropolis")'
    assert cx.hunt(claim, shape="2x2", jobs=1)[0].verdict == "proved"
    claim = 'q_plus(ss, reduced(failure="last-seen")) >= q_plus(ss)'
    (result,) = cx.hunt(claim, shape="2x2", evaluator="max", jobs=1)
    assert cx.q_plus(result.game, concept="ss", failure="last-seen") < cx.q_plus(result.game, "max", "ss")


def test_the_explanation_and_the_picture_show_the_memory_and_who_moved(run):
    output = run(f"{Q_PLUS} --class identical --failure last-seen").stdout
    assert "1 saw a₂ = " in output and "Player 1 moves, by memory" in output
    (finding,) = Path("findings").glob("q-plus*.json")
    assert "last saw" in run(f"analyze {finding} --plot way.svg").stdout
    assert "m is the memory" in Path("way.svg").read_text("utf-8")
    cx.save(cx.Game([np.reshape([3, 4, 4, 0, 0, 3, 2, 2], (2, 2, 2))] * 3), "game.json")
    output = run("analyze game.json --rule synchronous --evaluator max --concept ss").stdout
    assert any(
        line.count("Player") == 2 and "→" not in line for line in output.partition("path")[2].splitlines()
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("minimize --concept pne --failure last-seen", "needs a permanent failure"),
        ("hunt 'pne(Gf) == pne(G)' --failure intermittent", "needs a permanent failure"),
        ("analyze theorem-10 --concept pne --failure intermittent", "needs a permanent failure"),
        ("minimize --evaluator max --failure last-seen", "no evaluator is involved"),
        ("analyze theorem-10 --evaluator max --failure last-seen", "no evaluator is involved"),
        ("""hunt 'abr(reduced("min", failure="last-seen")) == A'""", "no evaluator is involved"),
        ("minimize --evaluator every --rule metropolis", "sorted dominance fixes only best replies"),
        ("minimize --evaluator every --concept ss --failure intermittent", "sorted dominance fixes only"),
        ("minimize --rule synchronous --shape 30x30", "the limit for"),
        ("minimize --rule fictitious", "metropolis"),
        ("analyze theorem-10 --failure sometimes", "last-seen"),
        ("analyze theorem-10 --drop 1/2 --beta 1", "intermittent or last-seen"),
        ("analyze theorem-10 --failure last-seen --drop 1 --beta 1", "below 1"),
    ],
)
def test_what_has_no_meaning_is_refused_with_its_cause(run, line, cause):
    assert cause in run(line, 2).stderr


def test_python_refuses_the_same():
    game = cx.Game(np.zeros((2, 100, 100), int))
    with pytest.raises(InputError, match="needs a permanent failure"):
        cx.pne(cx.reduce(game, None, failure="last-seen"))
    with pytest.raises(LimitError, match="10,000 states"):
        cx.ss(game, rule="independent")


def test_a_family_serves_where_best_replies_fix_the_answer():
    scope = {"shape": "2x2", "jobs": 1, "save": False, "rule": "mistakes", "failure": "intermittent"}
    (every,) = cx.minimize(evaluator="every", measure="q-plus", concept="ss", **scope)
    assert every.game in Space.parse("potential", "2x2", "1/10")
    for f in ("max", "min", "mean", "sum"):
        assert cx.q_plus(every.game, f, "ss", rule="mistakes", failure="intermittent") == every.value < 1
