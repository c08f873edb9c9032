"""Searches on real worker processes: Ctrl-C, a killed worker, and a Dask cluster on loopback."""

import json
import os
import signal
import subprocess
import sys
from fractions import Fraction as F
from pathlib import Path

import psutil
import pytest
from distributed import LocalCluster

import cxsearch as cx

COMMAND = [sys.executable, "-c", "from cxsearch.cli import main; main()"]


def started(*options):
    """The command, once it has announced a first game."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    process = subprocess.Popen([*COMMAND, "minimize", "--json", *options], start_new_session=True, **pipes)
    assert "Q = " in process.stderr.readline()
    return process


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_keeps_the_best_game_and_leaves_no_process(jobs):
    process = started("--shape", "7x2x7", "--evaluator", "max", "--epsilon", "1/50", "--jobs", jobs)
    children = psutil.Process(process.pid).children(recursive=True)
    os.killpg(process.pid, signal.SIGINT)
    output, errors = process.communicate(timeout=60)
    (result,) = json.loads(output)["results"]
    assert (process.returncode, "Traceback" in errors) == (130, False)
    assert cx.q_minus(cx.load(result["finding"]), "max", "abr") == F(result["value"])
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in psutil.wait_procs(children, 5)[1])
    assert os.listdir() == ["findings"]


def test_a_killed_local_worker_loses_nothing():
    process = started("--shape", "3x2x3", "--jobs", "2", "--no-save")
    next(
        child
        for child in psutil.Process(process.pid).children()
        if "LokyProcess" in " ".join(child.cmdline())
    ).kill()
    results = json.loads(process.communicate(timeout=120)[0])["results"]
    assert [result["infimum"] for result in results[:2]] == ["3/5", "3/5"]


def test_a_cluster_survives_a_killed_worker(tmp_path):
    loopback = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None}
    quiet = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        processes=True,
        scheduler_kwargs=quiet,
        local_directory=tmp_path,
        **loopback,
    ) as cluster:
        victims = [worker.pid for worker in cluster.workers.values()][:1]

        def kill_one(message):
            while victims:
                os.kill(victims.pop(), signal.SIGKILL)

        results = cx.frontier(
            shape=["2x2", "2x2x2", "2x2x3"],
            evaluator=["max", "min"],
            scheduler=cluster.scheduler_address,
            progress=kill_one,
        )
    assert not victims
    assert [result.infimum for result in results] == [F(9, 10), F(4, 5), F(7, 10)] * 2
    assert all(Path(result.finding).exists() for result in results)
