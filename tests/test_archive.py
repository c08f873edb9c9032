"""Saving and reading findings, and games up to relabelling."""

import errno
import json
import os
import subprocess
import sys
from fractions import Fraction
from hashlib import sha256
from itertools import permutations, product
from pathlib import Path

import numpy as np
import pytest

from cxsearch import Game, InputError, reduce
from cxsearch.archive import store
from cxsearch.archive.finding import Finding, Provenance
from cxsearch.archive.new_entries import NewFinding
from cxsearch.archive.recheck import recheck
from cxsearch.archive.store import Archive
from cxsearch.concepts.definitions.abr import ABR
from cxsearch.concepts.quality import Measure
from cxsearch.errors import ArchiveError
from cxsearch.games.canonical import fingerprint, same_up_to_relabelling
from cxsearch.games.evaluators import parse_evaluator
from cxsearch.games.space import Space
from cxsearch.problem.question import Question, Witness
from cxsearch.problem.subjects import Claim, Condition, Objective

HOW = Provenance("cxsearch minimize", "z3", 7)
GOAL = Objective.of("q-minus", "abr")
ARCHIVE = Archive("findings")


def trap(value, shape=(2, 2)):
    """Under min, Player 1 leaves the optimum for a row that is worth `value`."""
    w = np.zeros(shape, object)
    w[0, 0], w[1] = 1, Fraction(value)
    return Game(welfare=w)


def ask(game, subject=GOAL, f="min", game_class="identical", epsilon=None, hide="1:2"):
    return Question(subject, Space.parse(game_class, game.shape, epsilon, hide), parse_evaluator(f))


def save(game, *question, proxy=None, how=HOW, **scope):
    return ARCHIVE.save(ask(game, *question, **scope), Witness(game, proxy), how)


def contents():
    return {path.name: path.read_bytes() for path in Path("findings").iterdir()}


def test_a_finding_reads_back_as_it_was_saved():
    game, how = trap("3/5"), Provenance("cxsearch minimize", "z3", 7, Fraction(0), Fraction(0), False)
    path = save(game, how=how)
    (finding,), problems = ARCHIVE.read()
    assert (finding.path, finding.id, problems) == (path, path.stem, [])
    assert (finding.question, finding.witness, finding.provenance) == (ask(game), Witness(game), how)
    assert finding.value == finding.failure.quality(Measure.MINUS, ABR) == Fraction(3, 5)
    assert str(Path.cwd()) not in path.read_text()
    assert '"welfare": [["1", "0"], ["3/5", "3/5"]]' in path.read_text()


def test_a_claim_with_let_names_and_a_proxy_reads_back():
    let, game = {"k": "players - 1"}, trap("3/5")
    claim = Claim(Condition.parse("q_minus(ss) ≥ k", let), Condition.parse("eps <= k", let), name="mine")
    finding = Finding.read(save(game, claim, "every", proxy=reduce(game, "min")))
    assert finding.question == ask(game, claim, "every")
    assert finding.witness == Witness(game, reduce(game, "min"))
    assert (finding.kind, finding.value, recheck(finding).differences) == ("counterexample", None, ())


def test_only_a_better_or_smaller_game_is_added_and_none_is_removed():
    first = save(trap("3/5", (3, 2)))
    before = contents()
    assert save(trap("3/5", (3, 2)), how=Provenance("again", "anneal")) == first
    assert save(Game(welfare=trap("3/5", (3, 2)).welfare.tolist()[::-1])) == first
    assert save(trap("4/5", (3, 2))) == save(trap("3/5", (3, 3))) == save(trap("3/5", (3, 2, 2))) == first
    assert contents() == before
    added = [
        save(trap("1/2", (3, 3))),
        save(trap("4/5", (2, 3))),
        save(trap("9/10")),
        save(trap("1/2", (3, 2))),
    ]
    assert len({first, *added}) == len(contents()) == 5
    assert before.items() <= contents().items()
    assert save(trap("9/10", (3, 3))) == added[-1]


@pytest.mark.parametrize(
    "other",
    [
        {"f": "mean"},
        {"game_class": "potential"},
        {"epsilon": 1},
        {"hide": "1:2,2:1"},
        {"subject": Objective.of("q-plus", "abr")},
        {"subject": Objective.of("q-minus", "ss")},
        {"subject": Objective.of("q-minus", "abr", Condition.parse("eps > 0"))},
    ],
)
def test_another_scope_is_another_finding(other):
    assert save(trap("3/5")) != save(trap("3/5"), **other)


def test_only_a_smaller_counterexample_is_added_however_the_claim_is_spelled():
    first = save(trap("3/5", (3, 2)), Claim(Condition.parse("q_minus(abr) >= 1"), name="a"))
    respelled = Claim(Condition.parse("1.0<=q_minus('abr')"))
    assert save(trap("1/2", (3, 2)), respelled, hide="all:2") == first
    assert save(trap("1/2"), respelled) != first
    one, two = (Claim(Condition.parse("q_minus(abr) >= k", {"k": k})) for k in ("0.9", "0.8"))
    assert save(trap("1/2"), one) != save(trap("1/2"), two)


def test_python_functions_are_marked_and_not_confused_by_their_names():
    worst, lenient = (lambda row: row[0]), (lambda row: sum(row) / 2)
    first = save(trap("3/5"), f=worst)
    assert save(trap("4/5"), f=worst) == first != save(trap("3/5"), f=lenient)
    one, two = (Claim(Condition.parse(lambda game, q=q: game.welfare[1, 0] != q)) for q in (0.5, 0.25))
    assert save(trap("1/2"), one) == save(trap("1/2"), one) != save(trap("1/4"), two)
    for finding in ARCHIVE.read()[0]:
        check = recheck(finding)
        assert (finding.question, check.differences) == (None, ())
        assert "python:<lambda>" in check.unchecked[0]
    assert Finding.read(first).failure.quality(Measure.MINUS, ABR) == Fraction(3, 5)


def test_a_plain_game_is_stored_once_up_to_relabelling():
    game, space = Game([[[1, -1], [-1, 1]], [[-1, 1], [1, -1]]]), Space.parse("general", "2x2")
    path = ARCHIVE.save_game(game, space, "max", HOW)
    assert ARCHIVE.save_game(Game(game.payoffs[:, ::-1]), space, "max", HOW) == path
    assert ARCHIVE.save_game(trap("1/2"), space, "max", HOW) != path
    assert (Finding.read(path).question, recheck(Finding.read(path)).differences) == (None, ())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"epsilon": "1/10"}, "eps is 1, above 1/10"),
        ({"game_class": "marginal"}, "not in the class"),
        ({"f": "every"}, "sorted dominance"),
        ({"subject": Claim(Condition.parse("eps == 1"))}, "expected false, actual true"),
        ({"subject": Objective.of("q-minus", "abr", Condition.parse("eps < 1"))}, "assumption"),
        ({"how": Provenance("", "z3", lower_bound=Fraction(4, 5))}, "checker rejects it: the value passes"),
    ],
)
def test_what_is_false_is_not_archived(options, message):
    with pytest.raises(ArchiveError, match=message):
        save(trap("3/5"), **options)
    assert not Path("findings").exists()


def test_damaged_files_are_named_and_kept_and_stop_nothing():
    path, good = save(trap("3/5")), save(trap("1/2", (3, 2)))
    document = json.loads(path.read_text())
    path.write_text(json.dumps(document | {"value": "1/100"}))
    broken = {
        "cut": good.read_text()[:300],
        "newer": json.dumps(document | {"format": "cxsearch-finding/3"}),
        "other": "[1]",
        "keyless": json.dumps({"format": "cxsearch-finding/1"}),
        "gameless": json.dumps(document | {"game": {"welfare": [["x"]]}}),
    }
    for name, text in broken.items():
        Path(f"findings/{name}.json").write_text(text)
    findings, problems = ARCHIVE.read()
    assert len(findings) == 3
    assert [Path(problem.partition(":")[0]).stem for problem in problems] == [
        "cut",
        "keyless",
        "newer",
        "other",
    ]
    assert "upgrade" in problems[2]
    assert list(ARCHIVE.games(100)) == [trap("3/5"), trap("1/2", (3, 2))]
    before = contents()
    # The false 1/100 does not keep the true finding out, nor does the true one overwrite it.
    again = save(trap("3/5"))
    assert again != path
    assert save(trap("3/5")) == again
    assert before.items() < contents().items()


def test_games_are_distinct_and_smallest_first():
    for game, f in product([trap("1/2", (3, 3)), trap("3/4", (3, 2)), trap("4/5")], ["min", "mean"]):
        save(game, f=f)
    assert [game.shape for game in ARCHIVE.games(100)] == [(2, 2), (3, 2), (3, 3)]
    assert [game.shape for game in ARCHIVE.games(6)] == [(2, 2), (3, 2)]


def test_a_name_stays_a_word_in_the_file_name():
    path = save(trap("1/2"), Claim(Condition.parse("False"), name="../../É" + "x" * 300 + "\n"))
    assert path.parent == Path("findings")
    assert path.name.startswith("x" * 40)
    assert Finding.read(path).question.subject.name.startswith("../../É")


def test_where_the_archive_is(tmp_path, monkeypatch):
    assert Archive.locate(None).folder == Path("findings")
    Path("pyproject.toml").write_text('[tool.cxsearch]\nfindings = "results/games"')
    Path("deep").mkdir()
    monkeypatch.chdir("deep")
    assert Archive.locate(None).folder == tmp_path / "results/games"
    assert Archive.locate("here").read() == ([], [])
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["deep", "pyproject.toml"]
    for text in ("[tool.cxsearch]\nfindings = 3", "[tool"):
        Path("pyproject.toml").write_text(text)
        with pytest.raises(InputError, match=r"pyproject\.toml"):
            Archive.locate(None)


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_failed_write_names_its_cause_and_leaves_nothing(monkeypatch, code):
    def refuse(_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "fsync", refuse)
    with pytest.raises(ArchiveError, match=f"findings: {os.strerror(code)}"):
        save(trap("3/5"))
    assert contents() == {}


def test_a_file_in_the_archives_place_is_an_error():
    Path("findings").write_text("mine")
    with pytest.raises(ArchiveError, match="findings"):
        save(trap("3/5"))


WRITER = """
import os, sys
from test_archive import save, trap
if sys.argv[1] == "stall":
    save(trap("3/5"))
    os.fsync = lambda _: (print("writing", flush=True), sys.stdin.read())
    save(trap("1/2"))
save(trap("3/5"), f="max")
print("ready", flush=True)
sys.stdin.read()
for k in range(1, 16):
    print(save(trap("3/5"), epsilon=k), save(trap("3/5"), epsilon=k, f=sys.argv[1]), sep="\\n")
"""


def writer(argument):
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parent)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-c", WRITER, argument], env=environment, text=True, **pipes)


def test_a_writer_killed_in_the_middle_of_a_file_loses_nothing():
    with writer("stall") as process:
        assert process.stdout.readline() == "writing\n"
        process.kill()
    (finding,), problems = ARCHIVE.read()
    assert (finding.game, problems, len(contents())) == (trap("3/5"), [], 2)
    assert Finding.read(save(trap("1/2"))).game == trap("1/2")


def test_two_writers_at_once_lose_nothing_and_repeat_nothing():
    with writer("mean") as one, writer("sum") as two:
        assert one.stdout.readline() == two.stdout.readline() == "ready\n"
        one.stdin.close()
        two.stdin.close()
        saved = {*one.stdout.read().split(), *two.stdout.read().split()}
    findings, problems = ARCHIVE.read()
    assert (one.returncode, two.returncode, problems, len(saved), len(contents())) == (0, 0, [], 45, 46)
    assert saved < {str(finding.path) for finding in findings}
    assert not any(recheck(finding).differences for finding in findings)


def relabelled(game, orders):
    index = np.ix_(*orders)
    return Game(np.array([u[index] for u in game.payoffs]), game.welfare.numerators[index])


def shuffled(game, random):
    return relabelled(game, [random.permutation(k) for k in game.shape])


@pytest.mark.parametrize("shape", [(2, 2), (3, 3), (2, 1, 3), (2, 2, 2), (4, 3)])
def test_relabelling_is_decided_as_by_trying_every_one(shape):
    random, outcomes = np.random.default_rng(0), set()
    for _ in range(30):
        w = random.integers(0, 2, shape)
        bonus = random.integers(0, 2, (len(shape), *shape)) * (random.random() < 0.3)
        a, b = (Game(x + bonus, x) for x in (w, random.permutation(w.ravel()).reshape(shape)))
        same = any(relabelled(a, orders) == b for orders in product(*(permutations(range(k)) for k in shape)))
        outcomes.add(same)
        assert same_up_to_relabelling(a, b) == same
        assert same_up_to_relabelling(a, shuffled(a, random))
        assert fingerprint(a) == fingerprint(shuffled(a, random))
        assert (fingerprint(a) == fingerprint(b)) == same
    assert outcomes == {True, False}


def test_relabelling_compares_normalised_values_and_keeps_players_apart():
    w = np.array([[3, 1], [0, 2]])
    assert same_up_to_relabelling(Game(welfare=w), Game(welfare=w[::-1].astype(object) * 10**30))
    assert fingerprint(Game(welfare=w)) == fingerprint(Game(welfare=w[::-1].astype(object) * 10**30))
    assert not same_up_to_relabelling(Game(welfare=w), Game(welfare=w.T))
    assert not same_up_to_relabelling(Game(welfare=w), Game([w, w + 1], w))


def rings(*sizes):
    """Every row and column has two ones, so that colours alone tell no two such games apart."""
    successor = np.concatenate([np.roll(np.arange(k), 1) + sum(sizes[:i]) for i, k in enumerate(sizes)])
    identity = np.eye(sum(sizes), dtype=int)
    return Game(welfare=identity + identity[successor])


def test_symmetric_games_do_not_take_factorial_time():
    random = np.random.default_rng(0)
    ties, parity = Game(welfare=np.ones((2000, 2), int)), Game(welfare=np.indices((2,) * 10).sum(0) % 2)
    for game in (ties, parity, Game(welfare=np.eye(60, dtype=int)), rings(*[3, 4, 6] * 3)):
        assert same_up_to_relabelling(game, shuffled(game, random))
    assert not same_up_to_relabelling(rings(*[3] * 10), shuffled(rings(*[3] * 8, 6), random))
    assert not same_up_to_relabelling(rings(*[3] * 8, 6), shuffled(rings(*[3] * 10), random))


def test_a_save_reads_few_files_however_many_there_are(monkeypatch):
    content = save(trap("3/5"), epsilon=1).read_bytes()
    for k in range(1500):
        for name in (
            f"q-minus-abr-identical-min-2x2-{k:08x}",
            f"q-minus-abr-identical-min-2x2-{k:012x}",
            f"mine-{k}",
        ):
            Path(f"findings/{name}.json").write_bytes(content)
    read, load = [], store.load_document
    monkeypatch.setattr(store, "load_document", lambda path: read.append(path) or load(path))
    first = save(trap("3/5"))
    assert save(trap("4/5")) == first and len(read) <= 70
    read.clear()
    monkeypatch.setattr(
        "cxsearch.archive.finding.load_document", lambda path: read.append(path) or load(path)
    )
    assert next(ARCHIVE.games(4)) == trap("3/5") and len(read) == 1


def test_no_search_leans_on_anothers_interim_finding():
    interim = ARCHIVE.put(NewFinding(ask(trap("1/2")), Witness(trap("1/2")), HOW), "token")
    assert ARCHIVE.put(NewFinding(ask(trap("3/5")), Witness(trap("3/5")), HOW), "token") == interim
    assert save(trap("3/5")) != interim


def test_the_released_findings_are_all_there_unchanged():
    shipped = sorted(Path(__file__).parents[1].glob("findings/*.json"))
    released = [path.read_bytes() for path in shipped if b"cxsearch-finding/1" in path.read_bytes()]
    assert (len(released), sha256(b"".join(released)).hexdigest()[:16]) == (53, "29655ca0668e5a96")
