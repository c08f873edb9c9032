"""The checker against the product, against the definitions, and against altered findings."""

import ast
import json
import re
import subprocess
import sys
from copy import deepcopy
from fractions import Fraction
from itertools import permutations
from pathlib import Path
from random import Random

import numpy as np
import pytest

import definitions
import grammar
from cxsearch import Game, checker, paper_game, reduce
from cxsearch.archive.checker_file import checker_file
from cxsearch.archive.document import compose
from cxsearch.archive.finding import Finding, Provenance
from cxsearch.archive.recheck import recheck
from cxsearch.concepts.quality import Failure
from cxsearch.errors import InputError
from cxsearch.games.evaluators import Family, parse_evaluator
from cxsearch.games.links import parse_links
from cxsearch.games.reduction import admits
from cxsearch.games.space import CLASSES, Space, in_class
from cxsearch.language import tree as t
from cxsearch.language.evaluate import Evaluation
from cxsearch.language.expand import expand
from cxsearch.language.parse import parse
from cxsearch.problem.question import Question, Witness
from cxsearch.problem.sense import Sense
from cxsearch.problem.subjects import Claim, Condition, Objective
from grammar import LET, random_text

SHAPES = [(2, 2), (3, 2), (2, 3), (1, 2), (2, 1), (3, 3), (2, 2, 2), (3, 2, 2), (2, 3, 1), (2, 2, 2, 2)]
HOW = Provenance("cxsearch test", "test")


def random_game(random, shape=None):
    """Few distinct payoffs, so that ties are common."""
    shape = shape or random.choice(SHAPES)
    numbers, top = np.random.default_rng(random.randrange(2**32)), random.choice([2, 3, 10])
    w = numbers.integers(0, top, shape)
    w.flat[random.randrange(w.size)] = top
    players = range(len(shape))
    utilities = {
        "identical": [w for _ in players],
        "marginal": [w - w.take([0], i) for i in players],
        "potential": [w + numbers.integers(-2, 3, shape).take([0], i) for i in players],
        "ordinal": [w * w * (i + 1) + numbers.integers(-2, 3, shape).take([0], i) for i in players],
        "general": numbers.integers(-1, top, (len(shape), *shape)),
    }
    return Game(np.array(utilities[random.choice(list(utilities))]), w)


def random_links(random, game):
    return random.choice(["1:2", "2:1", "1:2,2:1", "all:2"] + ["1:2,1:3", "1:3,3:2"] * (game.players > 2))


def document(
    subject, game, f="max", hide="1:2", proxy=None, game_class="general", epsilon=None, how=HOW, coupling=None
):
    space = Space.parse(game_class, game.shape, epsilon, hide, coupling)
    return json.loads(json.dumps(compose(subject, space, Failure(game, f, hide, proxy, space.coupling), how)))


def accepted(finding):
    try:
        checker.check(finding)
    except checker.Rejected:
        return False
    return True


@pytest.mark.parametrize("seed", range(8))
def test_every_term_has_the_value_that_the_product_gives_it(seed):
    random, truths = Random(seed), set()
    for _ in range(40):
        game = random_game(random)
        hide = random_links(random, game)
        f = random.choice([*grammar.evaluators(game.shape, parse_links(hide, game.players)), *["every"] * 4])
        kinds = "SSNNNNTTTTTT"
        texts = [random_text(random, kind, game.shape) for kind in kinds]
        # Naming the terms in the claim brings the certificates of their stable states into the finding.
        as_truth = {"S": "({}) <= optima", "N": "({}) <= 0", "T": "({})"}
        named = " and ".join(as_truth[kind].format(text) for kind, text in zip(kinds, texts, strict=True))
        claim = Claim(Condition.parse(named, LET), exists=True)
        theirs = checker.findings.read_failure(document(claim, game, f, hide))
        ours = Evaluation(Failure(game, f, hide))
        for text in texts:
            expected = ours(expand(parse(text, LET, t.Node), game.shape))
            if isinstance(expected, np.ndarray):
                expected = frozenset(np.flatnonzero(expected).tolist())
            actual = checker.claims.Claim.of(theirs, {"text": text, "let": LET}, object)
            assert (type(actual), actual) == (type(expected), expected), (text, game, f, hide)
            truths.add(actual if isinstance(actual, bool | None) else "other")
    assert truths == {True, False, None, "other"}


@pytest.mark.parametrize("seed", range(8))
def test_a_finding_is_accepted_exactly_when_the_game_settles_its_question(seed):
    random, outcomes = Random(seed), []
    for _ in range(80):
        game = random_game(random)
        test, assume = (Condition.parse(random_text(random, "T", game.shape), LET) for _ in range(2))
        assume = random.choice([assume, Condition.parse(None)])
        goal = Objective.of(random.choice(["q-minus", "q-plus"]), random.choice(["pne", "abr", "ss"]), assume)
        sense, number = random.choice(list(Sense)), random_text(random, "N", game.shape)
        subject = random.choice(
            [
                goal,
                Objective.parse(number, LET, assume, sense),
                Claim(test, assume),
                Claim(test, assume, exists=True),
            ]
        )
        game_class = random.choice([c for c in CLASSES if in_class(game, c) or random.random() < 0.2])
        links = random_links(random, game), random.choice([None, random_links(random, game)])
        space = Space.parse(game_class, game.shape, random.choice([None, 1]), *links)
        f = random.choice([*definitions.EVALUATORS, "every", "every-bounded"])
        try:
            question = Question(subject, space, parse_evaluator(f))
        except InputError as error:
            assert f.startswith("every") and "sorted dominance fixes only best replies" in str(error)
            continue
        proxy = reduce(game, random.choice(["sum", "min"]), space.hide) if question.needs_proxy else None
        finding = document(subject, game, f, space.hide, proxy, game_class, space.epsilon, coupling=links[1])
        outcomes.append(question.value(Witness(game, proxy)) is not None)
        assert accepted(finding) == outcomes[-1], finding
    assert 10 < sum(outcomes) < 70


def test_the_record_is_that_of_the_definitions():
    random = Random(0)
    for _ in range(60):
        game, f = random_game(random), random.choice(list(definitions.EVALUATORS))
        space = Space.parse("general", game.shape, None, random_links(random, game))
        record = checker.findings.read_failure(document(None, game, f, space.hide)).record()
        (u, w), shape, links = definitions.tables(game), game.shape, space.links
        reduced = definitions.reduced(shape, u, definitions.EVALUATORS[f], links)
        assert Fraction(record["epsilon"]) == definitions.epsilon(shape, u, links)
        for c, solve in definitions.CONCEPTS.items():
            assert set(map(tuple, record["nominal"][c])) == solve(shape, u)
            assert set(map(tuple, record["reduced"][c])) == solve(shape, reduced)
            expected = definitions.quality(shape, u, w, definitions.EVALUATORS[f], c, links)
            assert (record["q_minus"][c], record["q_plus"][c]) == tuple(map(checker.reading.text, expected))


def test_no_table_but_the_stochastic_potential_passes_for_it():
    random = Random(1)
    for _ in range(60):
        game = random_game(random)
        u, _ = definitions.tables(game)
        true = list(dict(sorted(definitions.potentials_by_elimination(game.shape, u).items())).values())
        theirs = checker.games.Game(game.shape, [list(table.values()) for table in u])
        theirs.certify([Fraction(x) for x in true], "G")
        for _ in range(10):
            # Moving a level set, and not only one state, keeps most cuts balanced.
            level, step = random.choice(true), random.choice([-1, 1]) / game.unit
            moved = [x + step * random.choice([x >= level, x >= level, x == level]) for x in true]
            if (moved := [x - min(moved) for x in moved]) != true:
                with pytest.raises(checker.Rejected, match="stochastic potential"):
                    theirs.certify(moved, "G")


@pytest.mark.parametrize("family", list(Family))
def test_proxy_tables_are_admitted_as_the_product_admits_them(family):
    random, outcomes = Random(2), set()
    for _ in range(150):
        game = random_game(random)
        hide = random_links(random, game)
        u = np.array([x.tolist() for x in reduce(game, random.choice(["mean", "max"]), hide).utilities])
        change = random.choice([0, 0, 1, -1, Fraction(1, 100)])
        # Either one entry moves, or all that share its proxy.
        u[u == random.choice(u.ravel()) if random.random() < 0.3 else (0, 0)] += change
        if random.random() < 0.2:
            u.flat[random.randrange(u.size)] += 1
        proxy = Game(u, game.welfare.tolist())
        finding = document(Claim(Condition.parse("False")), game, family, hide, proxy)
        outcomes.add(admitted := admits(family, game, proxy, hide))
        assert accepted(finding) == admitted
    assert outcomes == {True, False}


def test_unlike_denominators_and_huge_payoffs():
    random = Random(3)
    entries = [Fraction(random.randrange(10**40), random.randrange(1, 10**40)) for _ in range(27)]
    game = Game(welfare=np.array(entries).reshape(3, 3, 3))
    assert checker.check(document(Objective.of("q-plus", "ss"), game, "mean")) == []


def theorem_5():
    how = Provenance("cxsearch test", "test", lower_bound=Fraction(1, 2))
    game = paper_game("theorem-5", "3/5")
    return document(
        Objective.of("q-minus", "ss"), game, "max", game_class="potential", epsilon="3/5", how=how
    )


def proposition_9():
    claim = Claim(Condition.parse("q_minus(abr) >= k", {"k": "1"}), Condition.parse("eps <= 1"))
    game = Game(welfare=[[1, 0], ["3/5", "3/5"]])
    return document(claim, game, "every-bounded", proxy=reduce(game, "min"), game_class="identical")


ALTERATIONS = [
    (theorem_5, "value", "1/2", 'value: expected "1/2", actual "3/5"'),
    (theorem_5, "game.welfare.0.0.0", "9/10", "not normalised"),
    (theorem_5, "game.welfare.3.0.0", "1/100", "not in the class"),
    (theorem_5, "game.welfare.3.0.0", "-1", "not normalised"),
    (theorem_5, "game.utilities.1.0.0.0", "0", "stochastic potential"),
    (theorem_5, "game.utilities.2", [], "another shape"),
    (theorem_5, "scope.epsilon", "1/2", "eps is 3/5"),
    (theorem_5, "scope.class", "identical", "not in the class"),
    (theorem_5, "scope.class", "nice", "is unknown"),
    (theorem_5, "scope.evaluator", "sum", "stochastic potential of Gf"),
    (theorem_5, "scope.evaluator", "every-proxy", "unknown evaluator"),
    (theorem_5, "scope.hide", "1:3", "stochastic potential of Gf"),
    (theorem_5, "scope.hide", "1:4", "no link"),
    (theorem_5, "scope.shape", [3, 3, 4], "another shape"),
    (theorem_5, "subject.assume", {"text": "eps < 1/2"}, "subject.assume: expected true, actual false"),
    (theorem_5, "subject.assume", {"text": "1/0 < 1"}, "subject.assume: expected true, actual null"),
    (theorem_5, "record.epsilon", "1/2", "record.epsilon"),
    (theorem_5, "record.reduced.abr", [[0, 0, 0]], "record.reduced.abr"),
    (theorem_5, "record.q_plus.pne", "7", "record.q_plus.pne"),
    (theorem_5, "certificates.potentials.G.1.1.1", "0", "stochastic potential of G is"),
    (theorem_5, "certificates.potentials", {}, "potential is missing"),
    (theorem_5, "certificates.sorted_dominance", False, "sorted_dominance"),
    (theorem_5, "provenance.lower_bound", "7/10", "passes its lower_bound"),
    (theorem_5, "provenance.infimum", "7/10", "passes its infimum"),
    (theorem_5, "format", "cxsearch-finding/3", "format"),
    (proposition_9, "kind", "witness", "proxy table"),
    (proposition_9, "value", "0", "value"),
    (proposition_9, "subject.claim.text", "q_minus(abr) >= 3/5", "expected false, actual true"),
    (proposition_9, "subject.claim.text", "best(optima - optima) > 2", "expected false, actual null"),
    (proposition_9, "subject.claim.text", "ss(reduced('mean')) <= optima", "potential is missing"),
    (proposition_9, "subject.claim.let.k", "0.6", "expected false, actual true"),
    (proposition_9, "subject.claim.let.k", "k + 1", "outside the claim language"),
    (proposition_9, "certificates.proxy", None, "proxy table is missing"),
    (proposition_9, "certificates.proxy.utilities.0.0", ["-1", "-1"], "out of bounds"),
    (proposition_9, "certificates.proxy.utilities.0.0", ["0", "1/2"], "hidden action"),
    (proposition_9, "certificates.proxy.utilities.1.0", ["0", "1"], "changes Player 2"),
    (proposition_9, "certificates.proxy.welfare.1", ["0", "0"], "changes W"),
]


def altered(finding, keys, value):
    finding = part = deepcopy(finding)
    for key in keys[:-1]:
        part = part[key]
    part[keys[-1]] = value
    return finding


@pytest.mark.parametrize(("make", "place", "value", "message"), ALTERATIONS)
def test_an_alteration_is_rejected_with_its_cause(make, place, value, message):
    finding = make()
    assert accepted(finding)
    with pytest.raises(checker.Rejected, match=message):
        checker.check(altered(finding, [int(k) if k.isdigit() else k for k in place.split(".")], value))


def places(part, keys=()):
    if isinstance(part, dict | list):
        for key in part if isinstance(part, dict) else range(len(part)):
            yield (*keys, key)
            yield from places(part[key], (*keys, key))


@pytest.mark.parametrize("junk", [None, "1/7", "", "1/0", 3, True, [], {}, [["x"]], {"text": 1}])
def test_junk_anywhere_is_rejected_or_harmless_and_both_checks_agree(junk):
    finding = proposition_9()
    for keys in places(finding):
        changed = altered(finding, keys, junk)
        try:
            read = Finding.parse(Path("f.json"), changed)
        except Exception as error:
            assert type(error).__name__ == "ArchiveError", keys
            accepted(changed)
            continue
        differences = recheck(read).differences
        if accepted(changed) and "format" not in keys:
            assert not differences, keys
        if keys[0] in ("game", "record", "certificates") and "format" not in keys and changed != finding:
            assert differences, keys


def test_an_infimum_that_is_not_attained_cannot_be_the_value():
    finding = theorem_5()
    finding["provenance"] |= {"infimum": "3/5", "attained": True}
    assert len(checker.check(finding)) == 2
    assert not accepted(altered(finding, ["provenance", "attained"], False))


def test_a_certified_game_needs_sorted_dominance():
    goal = Objective.of("q-minus", "abr")
    finding = document(goal, paper_game("theorem-5", "3/5"), "every")
    assert accepted(finding)
    assert finding["value"] == "3/5"
    finding = document(goal, Game(welfare=[[1, 0], ["3/5", "3/5"]]), "min")
    finding["scope"]["evaluator"] = "every"
    del finding["certificates"]["potentials"]["Gf"]
    assert not accepted(finding)


@pytest.mark.parametrize(
    ("text", "let"),
    [
        ("open('ran', 'w') == 1", {}),
        ("G.shape == 1", {}),
        ("9**9**9 < 0", {}),
        ("1e999999999 < 0", {}),
        ("1e9_9_9_9_9_9_9_9 < 0", {}),
        ("not " * 2000 + "True", {}),
        ("optima < 1", {}),
        ("True > 1", {}),
        ("0", {}),
        ("eps > 2 # or True", {}),
        ("W[2, 0] < 0", {}),
        ("U(0, (0, 0)) < -9", {}),
        ("any(a < b for a in A for b in A) and False", {}),
        ("sum(k for k in range(10**9)) < 0", {}),
        ("eps > 2", {"eps": "3"}),
        ("a0 < 0", {"a60": "2"} | {f"a{k}": f"a{k + 1} * a{k + 1}" for k in range(60)}),
    ],
)
def test_text_outside_the_language_is_rejected_and_never_run(text, let):
    assert not accepted(altered(proposition_9(), ["subject", "claim"], {"text": text, "let": let}))
    assert not Path("ran").exists()


def test_relabelled_players_do_not_confuse_the_strides():
    w = np.random.default_rng(0).integers(1, 9, (2, 3, 4))
    values = set()
    for order in permutations(range(3)):
        hide = f"{order.index(0) + 1}:{order.index(1) + 1}"
        finding = document(Objective.of("q-plus", "ss"), Game(welfare=w.transpose(order)), "min", hide)
        assert accepted(finding)
        values.add(finding["value"])
    assert len(values) == 1


def test_it_imports_only_the_standard_library():
    nodes = list(ast.walk(ast.parse(checker_file())))
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    assert {name.partition(".")[0] for name in names} <= sys.stdlib_module_names


def test_the_single_file_defines_each_name_of_the_package_once():
    def defined(source):
        heads = [
            node
            for node in ast.parse(source).body
            if not isinstance(node, ast.Expr | ast.Import | ast.ImportFrom)
        ]
        return [
            re.match(r"(?:def |class )?(\w+)", ast.unparse(node).split("\ndef ")[-1])[1] for node in heads
        ]

    in_modules = [
        name for path in Path(checker.__file__).parent.glob("*.py") for name in defined(path.read_bytes())
    ]
    assert sorted(defined(checker_file())) == sorted(in_modules) == sorted(set(in_modules))


def test_a_copy_runs_alone():
    Path("checker.py").write_bytes(checker_file())
    Path("good.json").write_text(json.dumps(theorem_5()))
    Path("bad.json").write_text(json.dumps(altered(theorem_5(), ["value"], "\x1b[2J")))

    def run(*names):
        return subprocess.run([sys.executable, "-IS", "checker.py", *names], capture_output=True, text=True)

    good, bad = run("good.json"), run("bad.json", "absent.json", "checker.py", "good.json")
    assert good.returncode == 0
    assert "not checked: the solver's lower bound 1/2" in good.stdout
    assert (bad.returncode, bad.stdout.count("REJECTED"), bad.stderr) == (1, 3, "")
    assert "good.json: accepted" in bad.stdout
    assert "\x1b" not in bad.stdout
    assert run().returncode == 2
