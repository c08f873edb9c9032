"""A proof is a value: it names what it assumed, and can be archived, exported and repeated."""

import json
import re
import subprocess
import sys
from fractions import Fraction as F
from pathlib import Path

import pytest
import z3

import cxsearch as cx
from contract import objective
from cxsearch import checker
from cxsearch.archive.store import Archive, read_entry
from cxsearch.commands.reprove import reprove
from cxsearch.lemmas.registry import IN_QUERIES, LEMMAS
from cxsearch.problem.bound import Bound
from cxsearch.proofs.query import Query
from cxsearch.runtime.budget import Budget, Undecided
from cxsearch.solvers.cvc5_check import confirm

ONE = "--jobs 1 --json"
SHIPPED = Path(__file__).parents[1] / "findings"


def one(run, line, status=0):
    (result,) = run(f"{line} {ONE}", status).json["results"]
    return result


def test_a_result_names_its_lemmas_and_its_solver(run):
    proof = one(run, "minimize --evaluator max")["proof"]
    assert {"path", "relabelling", "gauge"} <= set(proof["lemmas"]) <= set(LEMMAS)
    assert (proof["solver"], proof["cross_checked"], read_entry(Path(proof["finding"])).kind) == (
        "z3",
        False,
        "proof",
    )


def test_a_bound_from_a_lemma_alone_has_no_solver(run):
    line = "minimize --evaluator max --engine hypothesis --work 0.1"
    result = one(run, line)
    assert (result["lower_bound"], result["proof"]["lemmas"], result["proof"]["solver"]) == (
        "3/5",
        ["loss-bound"],
        None,
    )
    assert one(run, f"{line} --without loss-bound")["proof"]["lemmas"] == ["nonnegative"]
    result = one(run, f"{line} --without all")
    assert (result["lower_bound"], result["proof"]) == (None, None)


@pytest.mark.parametrize("without", [*LEMMAS, "all"])
def test_the_answer_is_the_same_without_a_lemma(without):
    scope = {"shape": "2x2", "evaluator": "max", "without": without, "jobs": 1, "save": False}
    results = cx.minimize(**scope) + cx.minimize(measure="q-plus", concept="ss", **scope)
    results += cx.hunt("q_plus(ss) >= 1 - 2*eps", **scope)
    assert [results[0].infimum, results[1].infimum, results[2].verdict] == [F(9, 10), F(4, 5), "proved"]
    assert not any(
        set(result.proof.lemmas) & set(LEMMAS if without == "all" else [without]) for result in results
    )


@pytest.mark.parametrize(
    "claim",
    ["theorem-13-sharper", "theorem-13", "'q_plus(ss) >= 1 - 2*eps*profiles/actions(1)' --evaluator max"],
)
def test_no_statement_is_proved_from_itself(run, claim):
    result = one(run, f"verify {claim} --shape 3x3")
    assert result["verdict"] == "proved" and "loss-bound" not in result["proof"]["lemmas"]
    assert "path" not in result["proof"]["lemmas"] or not claim.startswith("theorem")


def test_the_equations_behind_a_lemma_are_proved_without_it():
    for result in cx.verify(
        "equation-4", "equation-5", "optima-are-equilibria", shape="2x2", jobs=1, save=False
    ):
        assert not {"unit-denominator", "envelope"} & set(result.proof.lemmas)


def test_a_claim_file_may_do_without(run):
    Path("mine.toml").write_text(
        'claim = "q_minus(abr) >= 0"\nevaluator = "max"\nshape = "2x2"\nwithout = ["Gauge"]'
    )
    assert one(run, "verify mine.toml --without one_sided")["proof"]["lemmas"] == [
        "common-payoff",
        "relabelling",
    ]
    Path("mine.toml").write_text('claim = "eps >= 0"\nwithout = ["gage"]')
    assert "did you mean 'gauge'" in run("verify mine.toml", 2).stderr


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        (
            "verify theorem-12 --shape 2x2 --shape 2x2x2",
            0,
            ["q_plus(ss) >= 1 - eps", "identical", "all:2", "2x2, 2x2x2"],
        ),
        (
            "minimize --evaluator every",
            0,
            ["q_minus(abr) > 4/5", "at most 1/10", "bounds the family every", "infimum"],
        ),
        (
            "frontier --shape 2x2 --evaluator min --where 'len(pne(G)) == 0'",
            0,
            ["len(pne(G)) == 0", "No such game"],
        ),
        (
            "hunt 'eps > k' --let k=0 --assume 'eps < 0' --shape 2x2",
            0,
            ["either true or false", "k = 0", "-vacuous-"],
        ),
    ],
)
def test_an_exported_proof_can_be_read_and_repeated(run, line, status, words):
    proof = one(run, f"{line} --cross-check --queries q", status)["proof"]
    (folder,) = Path("q").iterdir()
    page, files = (folder / "README.md").read_text("utf-8"), sorted(folder.glob("*.smt2"))
    assert (proof["cross_checked"], proof["queries"]) == (True, str(folder))
    assert [
        word for word in [*words, *(f"**{name}.**" for name in proof["lemmas"])] if word not in page
    ] == []
    assert sorted(re.findall(r"\| (\S+\.smt2) \|", page)) == [path.name for path in files] != []
    for path in files:
        text, solver = path.read_text("utf-8"), z3.Solver()
        solver.from_string(text)
        assert solver.check() == z3.unsat
        assert "(declare-const W_0_1" in text and "; Welfare lies between" in text
        assert "; The case: " not in text[:100]
        assert all(block.startswith("; ") for block in text.split("\n\n")[1:-1])


def test_an_exported_query_is_not_unsatisfiable_for_nothing(run):
    one(run, "minimize --evaluator max --queries q")
    answers = set()
    for path in Path("q").glob("*/*.smt2"):
        solver = z3.Solver()
        solver.from_string(re.sub(r"; The objective is .*\n.*\n", "", path.read_text("utf-8")))
        answers.add(solver.check() == z3.sat)
    assert True in answers


def test_two_proofs_never_share_a_folder(run):
    for game_class in ("identical", "potential"):
        one(run, f"hunt 'optima <= pne(G)' --shape 2x2 --class {game_class} --queries q")
    pages = sorted(path.read_text("utf-8") for path in Path("q").glob("*/README.md"))
    assert [re.search(r"Class: (\w+)", page)[1] for page in pages] == ["identical", "potential"]


def test_a_name_stays_text_in_an_exported_proof(run):
    Path("odd.toml").write_text('name = "../`x`\\n(assert false) <b>"\nclaim = "eps >= 0"\nshape = "2x2"')
    folder = Path(one(run, "verify odd.toml --queries q")["proof"]["queries"])
    assert folder.parent == Path("q") and "assert false" not in next(folder.glob("*.smt2")).read_text()
    assert (
        (folder / "README.md").read_text("utf-8").startswith("# A proof about `../'x' (assert false) <b>`\n")
    )


def test_generate_says_what_its_proof_rests_on(run):
    line = "generate --where 'len(pne(G)) == 0' --shape 2x2 --out g --jobs 1"
    line += " --cross-check --queries q --without all"
    assert "proved by Z3 and cvc5, with no lemma" in run(line, 2).stderr
    assert len(list(Path("q").glob("*/*.smt2"))) == 1


def test_asking_for_queries_where_nothing_is_proved_is_not_passed_over(run):
    assert "nothing was proved" in run("hunt 'eps < 0' --shape 2x2 --queries q --jobs 1", 1).stderr


@pytest.mark.parametrize("line", ["hunt 'eps < 1'", "minimize --evaluator max"])
def test_a_wrong_unsat_is_caught_by_the_cross_check(run, monkeypatch, line):
    monkeypatch.setattr("cxsearch.solvers.z3_reals.Reals.solve", lambda self, assume=(): None)
    result = run(f"{line} --engine z3 --cross-check {ONE}", 2)
    proof = result.json["results"][0]["proof"]
    assert "cvc5 satisfies" in result.stderr and not (proof and proof["solver"])


def test_cvc5_heeds_a_stop_and_a_budget_of_work():
    query = Query(objective("identical", "q-plus", "ss", shape="4x2x4"), Budget(), IN_QUERIES)
    script, stopped = query.script(query.cases[-1], Bound(F(7, 10))), Budget()
    with pytest.raises(Undecided):
        confirm(script, Budget(work=0.01))
    # The stop comes after the last command has been read, while cvc5 is solving.
    checks = iter([False] * (script.count("\n(") + 10))
    stopped.stop.is_set = lambda: next(checks, True)
    with pytest.raises(Undecided):
        confirm(script, stopped)


def test_a_better_bound_is_kept_though_the_game_is_no_better(run):
    first = one(run, "minimize --evaluator max --engine cpsat --work 0.5")
    second = one(run, "minimize --evaluator max")
    assert (first["infimum"], second["finding"]) == (None, first["finding"])
    assert "infimum 4/5, not attained" in run("findings list").stdout
    run("report")
    assert Path("report.html").read_text("utf-8").count("<td>infimum 4/5, not attained</td>") == 1


def test_a_bound_is_kept_when_a_smaller_shape_holds_the_game():
    small, large = cx.frontier(shape=["2x2", "3x2"], evaluator="max", jobs=1)
    assert large.finding == small.finding
    assert (read_entry(large.proof.finding).shapes, read_entry(large.proof.finding).shown.infimum) == (
        ((3, 2),),
        F(9, 10),
    )


def test_a_witness_of_existence_is_kept_at_each_named_shape():
    found = [cx.hunt("len(pne(G)) == 1", exists=True, shape=shape, jobs=1)[0] for shape in ("2x2", "3x3")]
    assert [cx.load(result.finding).shape for result in found] == [(2, 2), (3, 3)]


def test_a_proof_is_archived_again_only_if_it_says_more():
    def saved(shape, **options):
        return cx.hunt("optima <= pne(G)", shape=shape, engine="z3", jobs=1, **options)[0].proof.finding

    first = saved(["2x2", "3x2"])
    assert saved(["2x2", "3x2"]) == saved("2x2") == first
    plain = saved("2x2", without="all")
    assert len({first, plain, saved("2x3"), saved("2x2", cross_check=True)}) == 4
    edited = json.loads(first.read_text())
    edited["scope"]["shapes"].append([3, 3])
    first.write_text(json.dumps(edited))
    assert saved("3x3") != first


def test_a_resumed_frontier_keeps_what_its_bound_rests_on(run):
    line = "frontier --shape 2x2x2 --evaluator max"
    first, resumed = one(run, line), one(run, line)
    assert resumed["proof"] == first["proof"]
    assert one(run, f"{line} --cross-check")["proof"]["cross_checked"]
    assert list(Path(one(run, f"{line} --queries q")["proof"]["queries"]).glob("*.smt2"))


def edit(path, **changes):
    document = json.loads(Path(path).read_text())
    for place, value in changes.items():
        *keys, last = place.split("__")
        part = document
        for key in keys:
            part = part[key]
        part[last] = value
    Path(path).write_text(json.dumps(document))


def pytest_output(*words):
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "findings", *words]
    return subprocess.run(command, capture_output=True, text=True).stdout


def test_a_proof_whose_claim_was_edited_to_a_false_one_fails_when_repeated(run):
    path = one(run, "verify theorem-12 --shape 2x2 --shape 2x2x2")["proof"]["finding"]
    assert "1 proof(s) not repeated" in run("findings check").stdout
    assert run("findings check --prove --json").json["repeated"] == 1
    assert (
        "holds" in run(f"findings show {path}").stdout and "## Proofs" in run("findings index --print").stdout
    )
    assert "proofs: 1 not repeated" in pytest_output() and "proofs: 1 proved again" in pytest_output(
        "--cxsearch-prove"
    )
    edit(path, subject__claim__text="q_plus(ss) >= 1 - eps/2")
    assert "the claim is false" in run("findings check --prove", 1).stdout
    assert "1 failed" in pytest_output("--cxsearch-prove")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        (
            {"shows__lower_bound": "0.901", "shows__infimum": None, "shows__attained": None, "game": None},
            "bound is false",
        ),
        ({"shows__lower_bound": "0.8", "shows__infimum": "0.8"}, "actual infimum 9/10"),
        ({"shows__attained": True, "shows__strict": False}, "the game has the value"),
        ({"shows__infimum": "0.8"}, "passes its lower_bound"),
        ({"shows__infimum": "0.901"}, "not the bound"),
        ({"scope__epsilon": "1/5"}, "bound is false"),
        (
            {
                "shows__lower_bound": None,
                "shows__infimum": None,
                "shows__attained": None,
                "game": None,
                "shows__vacuous_on": [[2, 2]],
            },
            "bound is false",
        ),
        ({"proof__lemmas": 3}, "damaged"),
    ],
)
def test_an_edited_bound_fails_when_repeated(run, changes, cause):
    edit(one(run, "minimize --shape 2x2 --evaluator max")["proof"]["finding"], **changes)
    assert cause in run("findings check --prove", 1).stdout


def test_a_claim_that_is_vacuous_cannot_pass_for_proved(run):
    path = one(run, "hunt 'eps > 0' --assume 'eps < 0' --shape 2x2")["proof"]["finding"]
    assert reprove(read_entry(Path(path)), jobs=1).repeated
    edit(path, shows__vacuous_on=[])
    assert "expected proved, actual vacuous" in run("findings check --prove", 1).stdout


def test_a_proof_that_runs_out_of_time_does_not_pass(run):
    path = one(run, "verify theorem-13 --shape 2x2")["proof"]["finding"]
    edit(path, scope__shapes=[[4, 4, 4]])
    assert "not proved again in the time" in run("findings check --prove --time 1", 1).stdout


def test_a_bound_in_a_finding_of_the_first_format_is_repeated_too():
    path = Path("old.json")
    path.write_bytes((SHIPPED / "q-minus-abr-potential-max-2x2x2-07f18489.json").read_bytes())
    assert reprove(read_entry(path), jobs=1).repeated
    edit(path, provenance__lower_bound="0.801", provenance__infimum="0.801")
    assert "the bound is false" in reprove(read_entry(path), jobs=1).differences[0]


@pytest.mark.parametrize(
    "changes",
    [{"provenance__attained": True}, {"provenance__infimum": "7/10"}, {"provenance__infimum": None}],
)
def test_the_checker_rejects_bounds_that_disagree(changes):
    path = Path("old.json")
    path.write_bytes((SHIPPED / "q-minus-abr-potential-max-2x2x2-07f18489.json").read_bytes())
    edit(path, **changes)
    with pytest.raises(checker.Rejected, match="infimum"):
        checker.check(json.loads(path.read_text()))


def test_a_proof_has_no_game_to_export_and_does_not_stand_among_the_games(run):
    path = one(run, "verify equation-5 --shape 2x2")["proof"]["finding"]
    assert "is a proof" in run(f"findings export {path}", 2).stderr
    assert "is a proof" in run(f"analyze {path}", 2).stderr
    assert Archive("findings").read() == ([], [])
    (row,) = run("findings list --kind proof --shape 2x2 --claim equation-5 --json").json["findings"]
    assert (row["kind"], row["shapes"], row["proof"]["solver"]) == ("proof", [[2, 2]], "z3")
