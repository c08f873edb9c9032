"""Every registered class, concept and lemma against the plain definitions; and wrong ones are caught."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction as F
from itertools import product
from pathlib import Path
from random import Random

import pytest

import contract
import cxsearch as cx
import grammar
from contract import objective
from cxsearch.concepts.quality import Measure
from cxsearch.concepts.registry import CONCEPTS
from cxsearch.engines.scoring import witness_of
from cxsearch.games.evaluators import parse_evaluator
from cxsearch.games.invariance import Invariance
from cxsearch.games.space import CLASSES, Space, epsilon, parse_class
from cxsearch.language import tree as t
from cxsearch.language.parse import parse
from cxsearch.lemmas.loss_bound import LossBound
from cxsearch.lemmas.registry import IN_LONG_PROOFS, LEMMAS, floor, serving
from cxsearch.problem.bound import NOTHING, Bound
from cxsearch.problem.found import judged
from cxsearch.problem.question import Question, Witness
from cxsearch.problem.subjects import Claim, Condition, Objective
from cxsearch.runtime.budget import Budget
from cxsearch.search.driver import drive
from cxsearch.search.minima import Minima
from cxsearch.search.settings import Settings
from cxsearch.witnesses.embedding import embedded
from cxsearch.witnesses.polish import polish

# One of each kind: an extreme, a sum that is scaled, one that is not, one that sorts, and a whole family.
KINDS = ["max", "mean", "sum", "median", "every"]
# Shape, ε and links. Twins come with symmetric links.
SPACES = [
    ("2x2", "1/10", "1:2"),
    ("3x2", "1/10", "1:2"),
    ("2x2", "1/10", "1:2,2:1"),
    ("2x3", "1/4", "1:2"),
    ("2x2", None, "1:2"),
    ("2x2x1", "1/10", "all:2"),
    ("2x2", "0", "1:2"),
]
PAIRS = list(product(CLASSES, CONCEPTS))


def spread(game_class, concept, combinations):
    """All of them where there is a path, which most lemmas need; and elsewhere every other one."""
    most_lemmas = CLASSES[game_class].exact_potential and concept in ("abr", "ss")
    return list(combinations)[:: 1 if most_lemmas else 2]


@pytest.mark.parametrize("name", CLASSES)
def test_a_class_has_the_properties_that_it_declares(name):
    contract.check_class(CLASSES[name])


def test_a_weighted_class_has_them_too():
    contract.check_class(parse_class("weighted:1/2,3"))
    for measure, concept in (("q-minus", "abr"), ("q-plus", "ss")):
        assert "path" in contract.check_infimum(objective("weighted:1/2,3", measure, concept))


@pytest.mark.parametrize("seed", range(4))
def test_a_term_has_the_invariance_that_it_declares(seed):
    random, checked = Random(seed), Counter()
    for game in contract.members(Space.parse("general", "2x2x2" if seed % 2 else "3x3"), 25, seed):
        for text in (grammar.random_text(random, kind, game.shape, 1) for kind in "NNNNTTSS"):
            checked.update(contract.check_term(parse(text, grammar.LET, t.Node), game, random))
    assert all(checked[kind] >= 10 for kind in Invariance), checked


@pytest.mark.parametrize(
    ("evaluator", "coupling", "lemmas"),
    [
        ("owa:1/3,2/3", None, {"path", "loss-bound"}),
        ("owa:-1,2", None, {"path"}),
        ("owa:2,1", None, {"path"}),
        ("(max(x) + mean(x))/2", None, {"path", "loss-bound"}),
        ("max(x[0], 1/2)", None, {"path"}),
        ("assume:1", None, {"gauge"}),
        ("belief:1/3,2/3", None, {"gauge"}),
        ("max", "2:1", {"path"}),
        ("mean", "all:all", {"path", "loss-bound"}),
    ],
)
def test_the_same_under_other_evaluators_and_couplings(evaluator, coupling, lemmas):
    for measure, concept in (("q-minus", "abr"), ("q-plus", "ss")):
        question = objective("potential", measure, concept, evaluator)
        used = contract.check_infimum(replace(question, space=replace(question.space, coupling=coupling)))
        assert lemmas <= used and ("relabelling" in used) == ("path" in lemmas)


@pytest.mark.parametrize(
    "text",
    [
        "-max(regret(a, G) for a in pne(Gf))",
        "gap(Gf) - gap(G) if len(pne(G, eps)) == 1 else 0",
        "W[1, 1] - W[0, 0] + eps",
        "min(abs(U(2, a) - W(a) - 1) for a in A)",
        "-min(U(1, a, Gf) - U(1, a) for a in A)",
        'worst(abr(reduced(hide="2:1"))) + eps("2:1")/2',
        'q_plus(ss, reduced("min", "1:2,2:1"))',
    ],
)
def test_the_same_for_other_objectives(text):
    space = Space.parse("potential", "2x2", "1/10")
    contract.check_infimum(Question(Objective.parse(text), space, parse_evaluator("mean")))


@pytest.mark.parametrize("name", CONCEPTS)
def test_a_concept_has_the_properties_that_it_declares(name):
    contract.check_concept(CONCEPTS[name])


@pytest.mark.parametrize(("game_class", "concept"), PAIRS)
def test_the_infimum_is_the_same_with_and_without_each_lemma(game_class, concept):
    start = PAIRS.index((game_class, concept))
    for k, (measure, evaluator) in spread(game_class, concept, enumerate(product(Measure, KINDS), start)):
        assert contract.check_infimum(
            objective(game_class, measure, concept, evaluator, *SPACES[k % len(SPACES)])
        )


@pytest.mark.parametrize(
    ("game_class", "measure", "concept", "evaluator", "hide"),
    [
        ("potential", "q-minus", "abr", "max", "1:2"),
        ("potential", "q-minus", "abr", "mean", "all:2"),
        ("identical", "q-minus", "abr", "min", "1:2,1:3"),
        ("identical", "q-plus", "ss", "hurwicz:1/3", "all:2"),
        ("identical", "q-minus", "ss", "every", "1:2"),
    ],
)
def test_the_same_with_three_players(game_class, measure, concept, evaluator, hide):
    question = objective(game_class, measure, concept, evaluator, "2x2x2", hide=hide)
    assert ("twin-players" in contract.check_infimum(question)) == (hide != "1:2")


@pytest.mark.parametrize(("game_class", "concept"), PAIRS)
def test_a_drawn_game_is_admitted_in_some_labelling(game_class, concept):
    spaces = [
        ("3x2", "1/4", "1:2"),
        ("2x2", None, "1:2,2:1"),
        ("2x2x2", "1/4", "all:2"),
        ("2x2x2", None, "1:2"),
    ]
    kinds, checked = [*KINDS, "every-bounded", "every-proxy"], {"objective": 0, "claim": 0}
    for k, (measure, evaluator) in spread(game_class, concept, enumerate(product(Measure, kinds))):
        shape, bound, hide = spaces[k % len(spaces)]
        asked = objective(game_class, measure, concept, "max", shape, bound, hide)
        q, f = f"{measure.replace('-', '_')}({concept})", parse_evaluator(evaluator)
        # The games that lose most have the longest paths.
        games = sorted(contract.members(asked.space, 30, seed=k), key=lambda g: asked.value(Witness(g)) or 9)
        for game in games[:2]:
            if (
                evaluator != "every-proxy"
                and (question := replace(asked, evaluator=f)).value(Witness(game)) is not None
            ):
                contract.check_admitted(question, Witness(game))
                checked["objective"] += 1
            probe = Question(Claim(Condition.parse(f"{q} < 0")), asked.space, f)
            witness = witness_of(probe, game, member=k)
            if (value := probe.evaluation(witness)(parse(q, kind=t.NumberTerm))) is not None:
                claim = Claim(
                    Condition.parse(f"{q} > {value}"), Condition.parse(f"eps <= {epsilon(game, hide)}")
                )
                contract.check_admitted(replace(probe, subject=claim), witness)
                checked["claim"] += 1
    assert min(checked.values()) >= 4, checked


def test_every_lemma_is_reached_by_those_checks_and_has_its_argument_in_the_manual():
    questions = [objective("potential", "q-plus", "ss", "max", *space) for space in SPACES]
    assert {x.name for question in questions for x in serving(question, IN_LONG_PROOFS)} == {
        x.name for x in IN_LONG_PROOFS
    }
    page = (Path(__file__).parents[1] / "docs/lemmas.md").read_text("utf-8")
    assert [name for name in LEMMAS if f"### {name}\n" not in page] == []


def test_a_limit_survives_copying_only_by_the_lemma():
    small = objective("potential", "q-minus", "abr")
    (start,) = cx.minimize(shape="2x2", evaluator="max", jobs=1, save=False)
    found = polish(Budget(), small, judged(small, start.witness, "test"), None)
    assert found.limit == F(9, 10) < found.value
    for shape in ((3, 2), (2, 2, 2)):
        copy = embedded(found, large := small.at(shape))
        assert (copy.limit, "copying" in copy.lemmas) == (F(9, 10), True)
        assert contract.infimum(contract.using(large, ())).value <= copy.limit
        assert embedded(found, replace(large, without=frozenset(["copying"]))).limit == found.value
    counting = replace(small.subject, assume=Condition.parse("len(abr(Gf)) > 0"))
    assert embedded(found, replace(small.at((3, 2)), subject=counting)).limit == found.value
    assert embedded(found, small.at((2, 3))).limit == found.value


def test_a_limit_through_the_envelope_is_one_of_q_itself():
    question = objective("potential", "q-minus", "ss", shape="3x2")
    least, used = contract.infimum(contract.using(question, ())), 0
    for game in contract.members(question.space, 15):
        found = polish(Budget(), question, judged(question, Witness(game), "test"), None, enveloped=True)
        assert least.value <= found.limit <= found.value
        used += "envelope" in found.lemmas
        alone = replace(question, without=frozenset(["envelope"]))
        assert (
            "envelope" not in polish(Budget(), alone, judged(alone, Witness(game), "test"), None, True).lemmas
        )
    assert used


def test_an_objective_need_not_be_q_and_then_has_no_floor():
    subject = Objective.parse("worst(pne(Gf)) - best(pne(G)) - eps")
    question = Question(subject, Space.parse("identical", "2x2", "1/10"), parse_evaluator("min"))
    assert floor(question).bound == NOTHING
    contract.check_infimum(question)
    (result,) = drive(Settings.parse({"jobs": 1, "save": False}), lambda r: Minima(r, "", [question], None))
    assert result.infimum == contract.infimum(question).value == F(-1, 5)


# The checks above must be able to fail.


def test_a_halved_loss_in_the_queries_is_caught(monkeypatch):
    errors = LossBound.errors
    monkeypatch.setattr(LossBound, "errors", lambda *a: {i: x and x / 2 for i, x in errors(*a).items()})
    monkeypatch.setattr(LossBound, "floor", lambda self, question: NOTHING)
    with pytest.raises(AssertionError, match="loss-bound"):
        contract.check_infimum(objective("potential", "q-plus", "ss"))


def test_a_halved_loss_in_the_floor_is_caught(monkeypatch):
    right = LossBound.floor
    monkeypatch.setattr(LossBound, "floor", lambda *a: Bound((1 + right(*a).value) / 2))
    with pytest.raises(AssertionError):
        contract.check_infimum(objective("potential", "q-plus", "ss"))


@pytest.mark.parametrize(
    ("name", "key", "value"),
    [
        ("general", "exact_potential", True),
        ("marginal", "invariance", Invariance.ACTIONS),
        ("identical", "invariance", Invariance.SHIFTS),
    ],
)
def test_a_property_wrongly_granted_to_a_class_is_caught(monkeypatch, name, key, value):
    monkeypatch.setattr(type(CLASSES[name]), key, value)
    with pytest.raises(AssertionError):
        contract.check_class(CLASSES[name])


@pytest.mark.parametrize(
    ("name", "key", "value"),
    [
        ("abr", "only_optima", True),
        ("abr", "stable", True),
        ("abr", "envelope", CONCEPTS["pne"]),
        ("pne", "recurrent", True),
        ("strict_pne", "holds_optima", True),
        ("strict_pne", "invariance", Invariance.ALL),
        ("ss", "recurrent", True),
    ],
)
def test_a_property_wrongly_granted_to_a_concept_is_caught(monkeypatch, name, key, value):
    monkeypatch.setattr(type(CONCEPTS[name]), key, value)
    with pytest.raises(AssertionError):
        contract.check_concept(CONCEPTS[name])


def test_a_property_wrongly_granted_to_a_term_is_caught(monkeypatch):
    monkeypatch.setattr(t.Utility, "invariance", Invariance.ALL)
    with pytest.raises(AssertionError):
        for game in contract.members(Space.parse("general", "2x2"), 10):
            contract.check_term(parse("max(U(1, a) for a in A)", kind=t.Node), game, Random(game.profiles))


def test_ss_wrongly_taken_to_go_by_best_replies_is_caught(monkeypatch):
    monkeypatch.setattr(type(CONCEPTS["ss"]), "by_best_replies", True)
    with pytest.raises(AssertionError):
        contract.check_concept(CONCEPTS["ss"])


def test_a_wrong_grant_also_shows_in_the_infimum(monkeypatch):
    monkeypatch.setattr(type(CLASSES["general"]), "exact_potential", True)
    with pytest.raises(AssertionError):
        contract.check_infimum(objective("general", "q-minus", "abr"))
