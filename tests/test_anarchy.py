"""Prices of anarchy for all shapes: the known values, a plain program, and certificates that are altered."""

import json
from copy import deepcopy
from fractions import Fraction as F
from itertools import permutations, product
from math import factorial
from pathlib import Path
from random import Random

import pytest
import z3

import contract
import cxsearch as cx
from cxsearch import checker
from cxsearch.games.space import Space
from cxsearch.problem.question import Witness

RING = ",".join(f"{i}:{i % 10 + 1}" for i in range(1, 11))


def price(game_class, players, hide="none", **options):
    search = cx.maximize if game_class == "congestion" else cx.minimize
    (result,) = search("poa(Gf)", game_class=game_class, players=players, hide=hide, jobs=1, **options)
    assert result.all_shapes and result.proof.lemmas == ("two-actions",) and result.proof.solver is None
    return result


def stored(result):
    return json.loads(result.proof.finding.read_text())


@pytest.mark.parametrize(
    ("game_class", "utility", "hide", "values"),
    [
        ("covering", "marginal", "none", {2: "1/2", 4: "1/2", 50: "1/2"}),
        ("submodular", "marginal", "none", {2: "1/2", 4: "1/2"}),
        ("covering", "equal-share", "none", {2: "2/3", 3: "3/5", 4: "4/7", 50: "50/99"}),
        ("covering", "optimal", "none", {2: "2/3", 3: "7/11", 4: "31/49"}),
        ("congestion", None, "none", {2: "2", 4: "5/2"}),
        ("covering", "marginal", "1:all,2:all", {2: "1/2", 3: "1/3", 50: "1/3"}),
        ("covering", "marginal", "1:all,all:1", {2: "1/2", 4: "1/3"}),
        ("covering", "marginal", "all:all", {7: "1/7"}),
        ("submodular", "valid", "1:all", {2: "1/3", 3: "1/3"}),
        ("covering", "equal-share", "1:2", {3: "1/2", 4: "24/49"}),
        ("covering", "marginal", "1:3,2:1,3:2", {3: "1/2"}),
        ("submodular", "marginal", "1:3,2:1,3:2", {3: "2/5"}),
        ("covering", "equal-share", RING, {10: "6/13"}),
    ],
)
def test_known_values(game_class, utility, hide, values):
    for players, value in values.items():
        result = price(game_class, players, hide, utility=utility)
        assert (result.extremum, result.attained, checker.check(stored(result))) == (F(value), True, [])
        assert result.structure.size <= players + 1
        if players <= 4:
            assert result.question.sense.signed(result.question.value(result.witness)) == F(value)
            assert cx.load(result.finding) == result.game


def plain_price(n, links, w, f, sign):
    """One unknown for each of the 4ⁿ types, and Z3's own optimiser."""
    types = list(product(product((0, 1), repeat=n), repeat=2))
    values, solver = z3.Reals(" ".join(f"v{k}" for k in range(len(types)))), z3.Optimize()

    def total(term):
        return z3.Sum(
            [z3.RealVal(0), *(str(c) * v for x, v in zip(types, values, strict=True) if (c := term(*x)))]
        )

    solver.add(*(v >= 0 for v in values), total(lambda e, o: w(sum(o))) == 1)
    for i in range(n):
        seen = [j for j in range(n) if j != i and (i, j) not in links]
        solver.add(
            total(lambda e, o, i=i, seen=seen: sign * (e[i] - o[i]) * f(1 + sum(e[j] for j in seen))) >= 0
        )
    worst = solver.minimize(total(lambda e, o: sign * w(sum(e))))
    assert solver.check() == z3.sat
    return None if "oo" in str(worst.value()) else sign * F(str(worst.value()))


@pytest.mark.parametrize("seed", range(10))
def test_random_graphs_and_rules_agree_with_a_plain_program(seed):
    random = Random(seed)
    n, sign = random.choice([2, 3, 4, 4]), random.choice([1, 1, -1])
    links = [pair for pair in permutations(range(n), 2) if random.random() < 0.3]
    basis, f = [random.randint(0, 4) for _ in range(n - 1)] + [4], [random.randint(0, 3) for _ in range(n)]
    result = price(
        "resource" if sign > 0 else "congestion",
        n,
        [(i + 1, j + 1) for i, j in links],
        basis=basis,
        utility=f,
    )
    expected = plain_price(
        n, links, lambda k: k and basis[k - 1] * (1 if sign > 0 else k), lambda k: f[k - 1], sign
    )
    assert (result.extremum, result.unbounded) == (expected, expected is None)


@pytest.mark.parametrize(("game_class", "utility"), [("covering", "equal-share"), ("submodular", "valid")])
def test_no_game_with_more_actions_is_worse(game_class, utility):
    bound = price(game_class, 2, "1:2", utility=utility, save=False)
    (wider,) = cx.minimize("poa(Gf)", game_class=game_class, utility=utility, shape="3x3", jobs=1, save=False)
    assert wider.infimum == bound.infimum and not wider.all_shapes
    games = contract.members(Space(bound.question.space.game_class, (4, 3)), 20)
    assert min(bound.question.at((4, 3)).value(Witness(game)) or 1 for game in games) >= bound.infimum


@pytest.mark.parametrize("n", [3, 12])
def test_the_optimal_rule_for_covering_is_the_known_one(n):
    def tail(j):
        return F(1, (n - 1) * factorial(n - 1)) + sum(F(1, factorial(i)) for i in range(j, n))

    result = price("covering", n, utility="optimal")
    assert result.structure.rules.f(n)[0][1:] == tuple(
        factorial(j - 1) * tail(j) / tail(1) for j in range(1, n + 1)
    )


def test_tolls_beat_the_latencies_and_no_other_rule_beats_them():
    best, random = price("congestion", 4, basis="k", utility="optimal"), Random(0)
    rivals = [
        price("congestion", 4, basis="k", utility=sorted(random.sample(range(1, 30), 4))) for _ in range(5)
    ]
    assert best.supremum < F(5, 2) and all(x.unbounded or x.supremum >= best.supremum for x in rivals)
    assert checker.check(stored(price("covering", 3, "1:2", utility="optimal"))) == [
        checker.prices.OPTIMAL_RULE
    ]


def altered(finding):
    """Each number of the certificate dropped, negated and raised, and each part of the statement changed."""
    certificate = finding["certificate"]
    places = [("multipliers", k) for k, y in enumerate(certificate["multipliers"]) if F(y)]
    places += [("steps", k, -1) for k in range(len(certificate["steps"]))]
    places += [("every_rule", "resources", 0, -1)] * bool(certificate["every_rule"])
    for (*path, last), factor in product(places, (F(0), F(-1), F(100))):
        part = (copy := deepcopy(finding))["certificate"]
        for key in path:
            part = part[key]
        part[last] = str(F(part[last]) * factor)
        yield copy
    yield finding | {"value": str(F(finding["value"]) + F(1, 10**9))}
    for change in ({"hide": "all:all"}, {"players": 4}, {"epsilon": "1/10"}, {"class": "potential"}):
        yield finding | {"scope": finding["scope"] | change}
    yield finding | {"subject": finding["subject"] | {"objective": {"text": "pos(Gf)"}}}
    yield finding | {"subject": finding["subject"] | {"objective": {"text": "poa(Gf)", "let": {"Gf": "G"}}}}


@pytest.mark.parametrize(
    ("game_class", "utility", "hide"),
    [
        ("covering", "optimal", "none"),
        ("covering", "equal-share", "1:2,2:1"),
        ("congestion", None, "1:2"),
        ("submodular", "valid", "1:2"),
    ],
)
def test_an_altered_certificate_fails_the_checker(game_class, utility, hide):
    finding = stored(price(game_class, 3, hide, utility=utility))
    for changed in altered(finding):
        with pytest.raises(checker.Rejected):
            checker.check(changed)


def test_a_certificate_for_fewer_games_does_not_pass_for_more():
    marginal = stored(price("submodular", 2, "1:2"))
    linear = stored(price("congestion", 3, basis="k"))
    for finding, wider in ((marginal, {"utility": ["valid"]}), (linear, {"basis": ["k", "k**2"]})):
        with pytest.raises(checker.Rejected):
            checker.check(finding | {"scope": finding["scope"] | wider})


def test_the_checker_tries_every_type_in_effect():
    """Its groups and its sorting, against all 4ⁿ types."""
    random, verdicts = Random(0), set()
    for _ in range(150):
        n, sign = 4, random.choice([1, -1])
        unseen = [random.choice([0, 0, 15, 3]) & ~(1 << i) for i in range(n)]
        w, f = ([F(0), *(F(random.randint(1, 3)) for _ in range(n))] for _ in range(2))
        y, ratio = [F(random.randint(0, 1), 8) for _ in range(n)], F(random.randint(1, 6), 20) ** sign
        if sign < 0:
            w = [k * x for k, x in enumerate(w)]
        truth = all(
            sign * (w[e.bit_count()] - ratio * w[o.bit_count()])
            >= sign
            * sum(
                y[i] * ((e >> i & 1) - (o >> i & 1)) * f[(e & ~unseen[i] | 1 << i).bit_count()]
                for i in range(n)
            )
            for e, o in product(range(2**n), repeat=2)
        )
        try:
            checker.prices.each_resource([(w, f)], sign, ratio, y, unseen)
        except checker.Rejected:
            assert not truth
        else:
            assert truth
        verdicts.add(truth)
    assert verdicts == {True, False}


def test_the_command_states_a_theorem_and_files_it(run, archived):
    line = "minimize 'poa(Gf)' --class covering --utility optimal --hide none --players 3 --jobs 1"
    shown = run(f"{line} --queries proof --plot game.svg").stdout
    assert "f = 1, 3/7, 2/7" in shown and "W(a) ≥ 7/11·W(a*)" in shown and "all of 3 players" in shown
    (page,) = Path("proof").glob("*/README.md")
    assert "two-actions" in page.read_text("utf-8") and Path("game.svg").exists()
    (result,) = run(f"{line} --json").json["results"]
    assert result["certificate"]["multipliers"] == ["7/11"] * 3 and result["f"] == [["1", "3/7", "2/7"]]
    assert len(archived()) == 1
    assert r"\lambda" in run(f"findings export {result['finding']} --format latex").stdout
    assert "7/11" in run(f"findings show {result['finding']}").stdout
    run("report --out report.html")
    Path(result["finding"]).write_text(
        Path(result["finding"]).read_text().replace('["7/11", "7/11", "7', '["1/11", "7/11", "7')
    )
    assert "multipliers do not prove" in run("findings check", 1).stdout


def test_claims_are_settled_for_all_shapes_or_say_why_not(run):
    def hunt(claim, game_class="covering", **options):
        return cx.hunt(claim, game_class=game_class, jobs=1, **{"players": [2, 3], **options})[0]

    proved = hunt("poa(G) >= players/(2*players - 1)", utility="equal-share")
    assert (proved.verdict, proved.all_shapes) == ("proved", True) and checker.check(stored(proved)) == []
    for claim, hide in (("poa(G) > 1/2", None), ("poa(Gf) >= 1/2", "1:all,all:1")):
        refuted = hunt(claim, hide=hide)
        assert refuted.verdict == "refuted" and refuted.finding and not refuted.all_shapes
    assert hunt("poa(G) <= 1000", "congestion", utility="0*k").game.costs
    assert hunt("poa(Gf) >= 1/2", hide="1:all,all:1", players=40).structure.size == 3
    for claim in ("poa(G) >= 1/profiles", "pos(G) >= 1/2"):
        listed = hunt(claim, players=2, max_profiles=4)
        assert (listed.verdict, listed.all_shapes) == ("proved", False) and "two-actions" in listed.notes[0]
    group = run("verify anarchy --players 2 --jobs 1 --json").json["results"]
    assert len(group) == 9 and all(x["all_shapes"] for x in group)


def test_graphs_are_ranked_for_all_shapes():
    results = cx.frontier(
        objective="poa(Gf)", game_class="covering", players=2, graphs="all", utility="1,1", jobs=1
    )
    assert [(x.hide, x.all_shapes) for x in results] == [("1:2", True), ("1:2,2:1", True)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("minimize --class covering", "only for the worst price"),
        ("minimize 'pos(G)' --class covering", "only for the worst price"),
        ("maximize 'poa(G)' --class covering", "only for the worst price"),
        ("minimize 'poa(G)' --class congestion", 'maximize "poa(Gf)"'),
        ("minimize 'poa(Gf)' --class covering --evaluator max", "under max"),
        ("minimize 'poa(Gf)' --class covering --epsilon 1/10", "no bound on ε"),
        ("minimize 'poa(Gf)' --class covering --where 'gap(G) > 0'", "no condition"),
        ("minimize 'poa(Gf)' --class covering --without two-actions", "switched off"),
        ("minimize 'poa(G)'", "for the classes"),
        ("minimize 'poa(G)' --class covering --shape 2x2", "does not have 3 players"),
        ("minimize 'poa(G)' --class covering --players 101", "limit is 100"),
        ("minimize 'poa(G)' --class submodular --players 6", "is 5"),
    ],
)
def test_the_lemma_is_refused_where_it_does_not_hold(run, line, cause):
    assert cause in run(f"{line} --players 3", 2).stderr
    assert not Path("findings").exists()


def test_too_many_unlike_agents_are_refused_at_once():
    with pytest.raises(cx.InputError, match="unlike groups"):
        price("covering", 25, [(i, i + 1) for i in range(1, 25)])
