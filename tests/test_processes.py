"""However a search ends, what it holds is saved and printed, and no process stays behind."""

import json
import os
import pty
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from fractions import Fraction as F
from pathlib import Path

import psutil
import pytest
from distributed import LocalCluster

import cxsearch as cx
from cxsearch.archive.recheck import recheck
from cxsearch.archive.store import Archive
from cxsearch.engines import proving
from cxsearch.errors import WorkerError
from cxsearch.runtime import processes
from cxsearch.search import driver

LONG = "minimize --shape 7x2x7 --evaluator max --epsilon 1/50 --engine cpsat --time 600 --json"


def announced(process):
    assert "Q = " in process.stderr.readline()
    return psutil.Process(process.pid).children(recursive=True)


def gone(children):
    return all(child.status() == psutil.STATUS_ZOMBIE for child in psutil.wait_procs(children, 20)[1])


def until(condition):
    for _ in range(1200):
        if value := condition():
            return value
        time.sleep(0.05)
    raise AssertionError("it never happened")


@pytest.mark.parametrize(
    ("name", "jobs"), [("SIGINT", 1), ("SIGINT", 2), ("SIGTERM", 2), ("SIGHUP", 1), ("SIGUSR1", 2)]
)
@pytest.mark.slow
def test_a_signal_keeps_the_best_game_and_leaves_no_process(launch, archived, name, jobs):
    process, number = launch(f"{LONG} --jobs {jobs}"), getattr(signal, name)
    children = announced(process)
    # Twice, as `timeout` sends it.
    os.killpg(process.pid, number)
    process.send_signal(number)
    output, errors = process.communicate(timeout=60)
    (result,) = json.loads(output)["results"]
    assert (process.returncode, "Traceback" in errors, len(children)) == (128 + number, False, 2 * (jobs > 1))
    assert cx.q_minus(cx.load(result["finding"]), "max", "abr") == F(result["value"])
    assert gone(children)
    assert os.listdir() == ["findings"]
    assert archived() == [Path(result["finding"])]


def test_a_killed_search_leaves_one_whole_finding_and_no_worker(launch):
    process = launch(f"{LONG} --jobs 2")
    children = announced(process)
    until(Archive("findings").paths)
    process.kill()
    process.communicate()
    findings, problems = Archive("findings").read()
    # A second file stands only for the moment in which a better one replaces the first.
    assert (1 <= len(findings) <= 2, problems, gone(children)) == (True, [], True)
    assert findings[0].value <= 1 and not recheck(findings[0]).differences


def test_interim_findings_do_not_pile_up_and_go_at_the_end(monkeypatch):
    monkeypatch.setattr(driver, "_SAVE_SECONDS", 0)
    monkeypatch.setattr(driver, "_LOOK_SECONDS", 0)
    seen = []
    monkeypatch.setattr(driver, "_SAVE_SHARE", 1e9)
    monkeypatch.setattr(driver, "_LOOK_SHARE", 1e9)
    # Each game that is judged is better than the last, so each task has something new to save.
    ranks = {}
    (result,) = cx.minimize(
        lambda game: -ranks.setdefault(game, len(ranks)),
        shape="3x3",
        engine="hypothesis",
        work=0.8,
        jobs=1,
        progress=lambda _: seen.append(Archive("findings").paths()),
    )
    assert max(map(len, seen)) == 1 < len({path for paths in seen for path in paths})
    assert Archive("findings").paths() == [result.finding]


def test_a_closed_terminal_costs_nothing():
    master, slave = pty.openpty()
    words = [Path(sys.executable).with_name("cxsearch"), *LONG.split()[:-1]]
    process = subprocess.Popen(words, stdout=slave, stderr=slave)
    os.close(slave)
    assert b"Q = " in os.read(master, 200)
    os.close(master)
    process.send_signal(signal.SIGHUP)
    assert process.wait(60) == 129
    assert len(Archive("findings").read()[0]) == 1


def test_ctrl_c_while_workers_start_is_heeded(launch):
    process = launch(f"{LONG} --jobs 2")
    children = until(psutil.Process(process.pid).children)
    os.killpg(process.pid, signal.SIGINT)
    output, errors = process.communicate(timeout=60)
    assert (process.returncode, "Traceback" in errors, gone(children)) == (130, False, True)
    assert len(json.loads(output)["results"]) == 1


def test_ctrl_c_while_saving_lets_the_save_finish(run, monkeypatch):
    put = Archive.put

    def interrupted(*arguments):
        signal.raise_signal(signal.SIGINT)
        return put(*arguments)

    monkeypatch.setattr(Archive, "put", interrupted)
    results = run("minimize --shape 2x2 --jobs 1 --json", 130).json["results"]
    assert [Path(result["finding"]).exists() for result in results] == [True] * 4


def test_in_a_script_sigterm_saves_and_then_takes_its_course():
    script = (
        "import signal, cxsearch as cx\n"
        "stop = lambda _: signal.raise_signal(15)\n"
        "try: cx.minimize(shape='7x2x7', epsilon='1/50', evaluator='max', engine='cpsat', progress=stop)\n"
        "finally: print('went on')"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stdout, len(Archive("findings").paths())) == (-15, "", 1)


def test_generate_writes_each_game_as_it_comes(launch):
    process = launch("generate --count 100000 --shape 3x3x3 --out games --time 600 --jobs 1")
    count = int(process.stderr.readline().split()[0])
    process.kill()
    process.communicate()
    assert len([cx.load(path) for path in Path("games").glob("*.json")]) >= count > 0


def test_a_reader_that_goes_away_is_no_counterexample(launch):
    for line, status in (("hunt 'eps >= 0' --shape 2x2 --jobs 1", 141), ("findings list", 141)):
        reading, writing = os.pipe()
        os.close(reading)
        process = launch(line, stdout=writing)
        os.close(writing)
        assert ("Traceback" in process.communicate()[1], process.returncode) == (False, status)
    assert [entry.kind for entry in Archive("findings").entries()[0]] == ["proof"]


def test_a_killed_local_worker_loses_nothing(launch):
    process = launch("minimize --shape 3x2x3 --evaluator max --evaluator min --jobs 2 --no-save --json")
    announced(process)[0].kill()
    results = json.loads(process.communicate(timeout=120)[0])["results"]
    assert [result["infimum"] for result in results] == ["3/5", "3/5"]


def test_workers_that_keep_dying_cost_only_their_own_cell():
    def fatal(payoffs):
        os.kill(os.getpid(), signal.SIGKILL)

    with pytest.raises(WorkerError, match=r"keep dying.*signal 9") as failure:
        cx.minimize(shape="2x2", evaluator=["max", fatal], jobs=2)
    good, bad = failure.value.results
    assert (good.infimum, good.finding.exists(), bad.game) == (F(9, 10), True, None)
    assert "keep dying" in bad.notes[0]


def test_one_failing_cell_costs_no_other(run, monkeypatch):
    prove = proving.prove

    def failing(budget, question, *rest):
        if question.evaluator.name == "min":
            raise cx.InputError("no luck")
        return prove(budget, question, *rest)

    monkeypatch.setattr(proving, "prove", failing)
    result = run("minimize --evaluator min --evaluator max --jobs 1 --json", 2)
    bad, good = result.json["results"]
    assert (bad["notes"], good["infimum"]) == (["the search failed: no luck"], "4/5")
    assert Path(good["finding"]).exists() and "error: no luck" in result.stderr


def test_an_evaluator_with_long_numbers_is_no_failure():
    results = cx.minimize(shape="2x2", evaluator=["max", "hurwicz:1e-400"], jobs=1)
    assert [(result.infimum, result.unsaved) for result in results] == [(F(9, 10), None)] * 2


def test_an_error_in_the_callers_own_function_comes_after_the_save():
    with pytest.raises(ZeroDivisionError) as failure:
        cx.minimize(shape="2x2", evaluator="max", jobs=1, progress=lambda message: 1 / 0)
    assert failure.value.results[0].finding.exists()


def test_a_task_that_never_looks_at_the_clock_does_not_hold_the_search():
    release = threading.Event()
    (result,) = cx.hunt(lambda game: release.wait(600), shape="2x2", engine="hypothesis", time=1)
    # Had the search waited for the predicate, this line would not have been reached.
    release.set()
    assert (result.verdict, result.sampling.games) == ("unrefuted", 0)


def test_a_worker_ends_when_its_pipe_closes():
    words = [sys.executable, "-P", "-c", processes._START, *sys.path]
    assert subprocess.run(words, input=b"", timeout=60).returncode == 0


@contextmanager
def cluster(workers):
    loopback = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None}
    quiet = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    options = {"threads_per_worker": 1, "processes": True, "local_directory": Path.cwd()}
    with LocalCluster(n_workers=workers, scheduler_kwargs=quiet, **options, **loopback) as started:
        yield started


def test_a_cluster_survives_a_killed_worker():
    with cluster(2) as started:
        victims = [worker.pid for worker in started.workers.values()][:1]

        def kill_one(message):
            while victims:
                os.kill(victims.pop(), signal.SIGKILL)

        shapes, address = ["2x2", "2x2x2", "2x2x3"], started.scheduler_address
        results = cx.frontier(shape=shapes, evaluator=["max", "min"], scheduler=address, progress=kill_one)
    assert not victims
    assert [result.infimum for result in results] == [F(9, 10), F(4, 5), F(7, 10)] * 2
    assert all(Path(result.finding).exists() for result in results)


def test_a_cluster_that_closes_leaves_the_games_saved_and_printed(launch):
    with cluster(1) as started:
        process = launch(f"{LONG} --scheduler {started.scheduler_address}")
        announced(process)
    output, errors = process.communicate(timeout=120)
    assert (process.returncode, "error: the Dask scheduler" in errors, "Traceback" in errors) == (
        2,
        True,
        False,
    )
    assert Path(json.loads(output)["results"][0]["finding"]).exists()


@pytest.mark.parametrize("command", ["hunt", "verify"])
def test_a_cluster_without_workers_is_an_error(run, command):
    with cluster(0) as started:
        result = run(f"{command} 'eps < 1' --scheduler {started.scheduler_address} --time 1", 2)
    assert "no task ran" in result.stderr


@pytest.mark.parametrize(("late", "started"), [(600, 0), (0, 1)])
def test_a_small_search_starts_a_process_only_if_it_lasts(monkeypatch, late, started):
    monkeypatch.setattr("loky.cpu_count", lambda: 2)
    monkeypatch.setattr(processes, "_LATE_SECONDS", late)
    children, start = [], subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda *words, **more: children.append(start(*words, **more)) or children[-1]
    )
    results = cx.minimize(evaluator=["max", "min"], save=False)
    assert [result.infimum for result in results] == [F(4, 5)] * 2
    assert [child.poll() is not None for child in children if "-P" in child.args] == [True] * started
