"""cxsearch in other people's folders, terminals and programs."""

import multiprocessing
import subprocess
import sys
import warnings
from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cxsearch as cx
from cxsearch.kernels import jit

QUICK = {"shape": "2x2", "evaluator": "max", "save": False}


def test_workers_do_not_import_from_the_current_folder(launch):
    for name in ("random", "pickle", "numpy"):
        Path(f"{name}.py").write_text("raise SystemExit('shadowed')")
    process = launch("minimize --shape 2x2 --jobs 2")
    assert "9/10" in process.communicate()[0] and process.returncode == 0


def test_a_narrow_encoding_crashes_nothing(run, launch):
    Path("mine.toml").write_text('name = "Erdős"\nclaim = "eps < 1"', "utf-8")
    run("hunt mine.toml --jobs 1", 1)
    for line, word in (("frontier --help", "ε"), ("--help", "ε"), ("findings list", "Erdős")):
        process = launch(line, PYTHONIOENCODING="cp1252")
        assert word in process.communicate()[0] and process.returncode == 0


def test_long_numbers_reach_the_workers(run):
    claim = "eps * " + " * ".join(["9" * 900] * 5) + " >= 0"
    assert run(f"hunt '{claim}' --shape 2x2 --jobs 2 --json").json["results"][0]["verdict"] == "proved"


def infimum(jobs):
    return cx.minimize(jobs=jobs, **QUICK)[0].infimum


def test_a_search_inside_a_pool():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map(infimum, [None, 2]) == [F(9, 10)] * 2


@settings(max_examples=2)
@given(st.integers(0, 9))
def test_a_search_inside_a_property_test(seed):
    (result,) = cx.hunt("eps < 1/2", engine="hypothesis", seed=seed, jobs=1, **QUICK)
    assert result.verdict == "refuted"


def test_a_search_leaves_the_process_as_it_was():
    cx.hunt("eps >= 0", jobs=1, **QUICK)
    digits, filters = sys.get_int_max_str_digits(), list(warnings.filters)
    sys.set_int_max_str_digits(5000)
    try:
        for jobs in (1, 2):
            cx.hunt("eps >= 0", jobs=jobs, **QUICK)
        assert (sys.get_int_max_str_digits(), warnings.filters) == (5000, filters)
    finally:
        sys.set_int_max_str_digits(digits)


def test_a_seed_repeats_whatever_the_program_has_loaded_or_set():
    Path("numbers_of_mine.py").write_text(f"NUMBERS = {list(range(100, 3000))}")
    search = "print(cx.generate(20, epsilon='1/500', engine='hypothesis', jobs=1, work=1, seed=5))"
    profile = (
        "hypothesis.settings.register_profile('default', backend='hypothesis-urandom', derandomize=False)"
    )
    scripts = [
        f"import cxsearch as cx; {search}",
        f"import cxsearch as cx, hypothesis, numbers_of_mine; {profile}; {search}",
    ]
    plain, crowded = (subprocess.check_output([sys.executable, "-c", script]) for script in scripts)
    assert plain == crowded and plain.count(b"Game(") == 20


STEP = 1


def add_step(x):
    return x[0] + STEP


@pytest.fixture
def cache(monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder := Path("cache").resolve()))
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: folder / name)
    jit._cache_folder.cache_clear()
    yield folder
    jit._cache_folder.cache_clear()


def fresh_call():
    return jit.Kernel(add_step, compile_seconds=1)(np.array([1]))


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
def test_a_damaged_kernel_cache_is_written_afresh(cache, ending):
    assert fresh_call() == 2
    (path,) = cache.rglob(f"*.{ending}")
    path.write_bytes(b"")
    assert fresh_call() == 2 and path.stat().st_size > 0


def test_a_kernel_cache_that_cannot_be_written_is_done_without(cache):
    cache.write_text("a file in the folder's place")
    assert fresh_call() == 2


def test_a_changed_constant_is_not_taken_from_the_cache(cache, monkeypatch):
    assert fresh_call() == 2
    monkeypatch.setitem(globals(), "STEP", 5)
    jit._cache_folder.cache_clear()
    assert fresh_call() == 6


def test_a_kernel_that_another_python_compiled_does_not_count_as_compiled(cache, monkeypatch):
    assert fresh_call() == 2
    monkeypatch.setattr(jit, "seconds_left", lambda: 0)
    assert jit.Kernel(add_step, compile_seconds=1).affordable
    monkeypatch.setattr("sys.version", "another")
    jit._cache_folder.cache_clear()
    assert not jit.Kernel(add_step, compile_seconds=1).affordable


@pytest.mark.parametrize("engine", ["auto", "anneal"])
def test_a_short_first_run_compiles_nothing_and_still_finds_a_game(launch, engine):
    line = f"minimize --shape 10x2x10 --evaluator max --engine {engine} --time 2.9 --jobs 1"
    process = launch(line, XDG_CACHE_HOME=str(Path("cache").resolve()))
    assert "Finding:" in process.communicate()[0]
    assert not list(Path().rglob("*.nbi"))
