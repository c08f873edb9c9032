"""Long proofs, on one machine and on a cluster; hard games; and searches with Python functions."""

import json
import os
import sys
import tempfile
import time
from fractions import Fraction
from random import SystemRandom
from statistics import median

from measure import CXSEARCH, duration, process, row, table

SS = "--epsilon 1/100 --measure q-plus --concept ss"
# Options, the infimum, and how many fresh seeds.
PROOFS = [
    ("--shape 4x2x4 --epsilon 1/20", "7/10", 5),
    ("--shape 3x3x3 --epsilon 1/20", "7/10", 5),
    ("--shape 2x2x2x2x2 --epsilon 1/20", "1/2", 3),
    ("--shape 5x2x5 --epsilon 1/20", "3/5", 2),
    (f"--shape 4x2x4 --class identical {SS}", "24/25", 3),
    (f"--shape 3x3x3 {SS}", "23/25", 1),
]
HARD_CLAIMS = ["q_plus(ss) >= 23/25", "q_plus(ss) >= 23/25", "q_plus(ss) >= 1 - 8*eps"]
HARD_SCOPE = "--shape 3x3x3 --evaluator max --epsilon 1/100 --engine z3"
# Shape, Q, concept, and a loss in units of ε that some games pass.
FALSE_BOUNDS = [
    ("2x2x2", "q_minus", "abr", "3/2"),
    ("2x2x2", "q_plus", "ss", "3"),
    ("3x2x3", "q_minus", "abr", "2"),
]
COPIES = {"max": lambda x: x[-1], "min": lambda x: x[0], "mean": lambda x: sum(x) / len(x)}
SHAPES = "2x2 2x3 3x2 2x4 4x2 2x5 5x2 2x6 6x2 3x3 3x4 4x3 2x2x2 3x2x2 2x3x2 2x2x3"
MAIN = "from cxsearch.cli import main; main()"


def fresh():
    return SystemRandom().getrandbits(30)


def proofs():
    """With CXSEARCH_OLD set to a checkout of version 0.1, that runs beside the first two rows."""
    table("Long proofs under max", "`minimize ...`", "infimum", "times", "version 0.1", "ratio of medians")
    for k, (options, infimum, seeds) in enumerate(PROOFS):
        words = ["minimize", *options.split(), "--evaluator=max", "--time=300", "--json"]
        runs, beside = [process(CXSEARCH, *words, f"--seed={fresh()}") for _ in range(seeds)], ["", ""]
        assert {json.loads(done.output)["results"][0]["infimum"] for done in runs} == {infimum}
        if k < 2 and (old := os.environ.get("CXSEARCH_OLD")):
            path = f"PYTHONPATH={old}{os.pathsep}{old}/strategies"
            earlier = [
                process("env", path, sys.executable, "-c", MAIN, *words, f"--seed={fresh()}")
                for _ in range(3)
            ]
            ratio = median(done.seconds for done in earlier) / median(done.seconds for done in runs)
            beside = [", ".join(duration(done.seconds) for done in earlier), f"{ratio:.1f}"]
        row(f"`{options}`", infimum, ", ".join(duration(done.seconds) for done in runs), *beside)


def graphs():
    options = "--graphs all --shape 2x2x2x2 --evaluator max"
    table("All graphs of four players", "`frontier ...`", "settled", "time")
    done = process(CXSEARCH, "frontier", *options.split(), "--time=900", "--json", f"--seed={fresh()}")
    infima = [result["infimum"] for result in json.loads(done.output)["results"]]
    row(f"`{options}`", f"{sum(map(bool, infima))} of {len(infima)}", duration(done.seconds))


def on_cluster(claim, workers, seed):
    from distributed import LocalCluster

    options = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None, "threads_per_worker": 1}
    options["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        tempfile.TemporaryDirectory() as scratch,
        LocalCluster(n_workers=workers, processes=True, local_directory=scratch, **options) as started,
    ):
        words = f"{HARD_SCOPE} --time 900 --json --seed {seed} --scheduler {started.scheduler_address}"
        done = process(CXSEARCH, "hunt", claim, *words.split())
    assert json.loads(done.output)["results"][0]["verdict"] == "proved"
    return done.seconds


def cluster():
    table("One proof on Dask", f"`hunt ... {HARD_SCOPE}`", "one worker", "two workers", "ratio")
    for claim in HARD_CLAIMS:
        seed = fresh()
        one, two = (on_cluster(claim, workers, seed) for workers in (1, 2))
        row(f"`{claim}`", duration(one), duration(two), f"{one / two:.2f}")


def drawn(games):
    from hypothesis import Phase, given, seed, settings

    seen = []

    @seed(fresh())
    @settings(max_examples=200, database=None, phases=[Phase.generate])
    @given(games)
    def see(game):
        seen.append(game)

    see()
    return seen


def hard():
    import cxsearch as cx
    from cxsearch.strategies import hard_games

    table("`hard_games`, 200 examples", "shape", "false bound", "fresh seeds that break it", "each example")
    for shape, q, concept, loss in FALSE_BOUNDS:
        games, start = hard_games(shape=shape, concept=concept), time.perf_counter()
        runs = [[getattr(cx, q)(game, "max", concept) for game in drawn(games)] for _ in range(10)]
        broken = sum(min(values) < 1 - Fraction(loss) / 10 for values in runs)
        each = (time.perf_counter() - start) / sum(map(len, runs))
        row(shape, f"`{q}({concept}) >= 1 - {loss}*eps`", f"{broken} of 10", duration(each))


def copies():
    import cxsearch as cx

    table(
        "Python copies of max, min and mean",
        "Q",
        "searches that reach the built-in value",
        "median",
        "longest",
    )
    for measure, concept in (("q-minus", "abr"), ("q-plus", "ss")):
        times, reached = [], 0
        for shape in SHAPES.split():
            for name, copy in COPIES.items():
                with tempfile.TemporaryDirectory() as empty:
                    scope = {"measure": measure, "concept": concept, "shape": shape, "findings": empty}
                    (known,), start = (
                        cx.minimize(evaluator=name, save=False, jobs=1, **scope),
                        time.perf_counter(),
                    )
                    # A limit that is not attained is approached to within ε/20.
                    target = known.infimum + Fraction(not known.attained, 200)
                    (result,) = cx.minimize(evaluator=copy, time=10, target=target, seed=fresh(), **scope)
                times.append(time.perf_counter() - start)
                reached += result.value <= target
        row(
            f"{measure} {concept}",
            f"{reached} of {len(times)}",
            duration(median(times)),
            duration(max(times)),
        )


def run():
    for section in (proofs, graphs, cluster, hard, copies):
        section()
