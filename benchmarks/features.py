"""Each feature through each interface, in a fresh process, with its peak memory."""

import shlex
import sys
import tempfile
from pathlib import Path

from measure import CXSEARCH, duration, process, row, table

SHIPPED = Path(__file__).parents[1] / "findings"
COMMANDS = [
    "--help",
    "analyze small.json",
    "analyze theorem-5 --epsilon 1/10",
    "analyze theorem-5 --epsilon 1/100 --evaluator mean",
    "analyze theorem-10 --epsilon 1/2 --evaluator max --beta 100 --plot a.pdf --out a.tex",
    "minimize",
    "minimize --shape 3x2x3 --evaluator every",
    "hunt 'q_plus(ss) >= 1 - eps' --class identical --evaluator max --no-save",
    "hunt 'abr(Gf) == abr(G)' --shape 6x3x6 --evaluator min --engine hypothesis --no-save",
    "verify --findings empty",
    "verify --cross-check --findings empty",
    "frontier --no-save",
    "generate --count 1000 --shape 3x3x3 --out many",
    "generate --count 20 --where 'q_minus(abr) < 0.85' --out rare",
    "findings check --findings SHIPPED",
    "report --out report.html --findings SHIPPED",
]

PRELUDE = """
import time
from fractions import Fraction
import numpy as np
import cxsearch as cx
from cxsearch.strategies import potential_games
rng = np.random.default_rng()
potential_games()
def blind(*shape):
    return cx.reduce(cx.Game(welfare=rng.integers(0, 10**9, shape)), "max")
def unlike(*shape):
    pairs = rng.integers(1, 10**6, (3 * np.prod(shape), 2)).tolist()
    return np.array([Fraction(*pair) for pair in pairs]).reshape(3, *shape)
def draw(count):
    from hypothesis import given, settings
    @settings(max_examples=count, database=None)
    @given(potential_games(shape=(3, 3, 3), epsilon="1/10"))
    def test(game):
        assert cx.q_plus(game, "max", "ss") >= Fraction(1, 10)
    test()
"""
MILLION = "x = rng.integers(0, 1000, (3, 100, 100, 100))"
CALLS = [
    ("`Game` and W from integers, 10⁶ profiles", MILLION, "cx.Game(x).welfare"),
    ("the same from short decimals", MILLION + " / 100", "cx.Game(x).welfare"),
    ("the same from nested lists", MILLION + ".tolist()", "cx.Game(x).welfare"),
    (
        "the same from arbitrary floats, 10⁵ profiles",
        "x = rng.random((3, 100, 10, 100))",
        "cx.Game(x).welfare",
    ),
    *(
        (
            f"save and load {suffix}, 10⁶ profiles",
            MILLION + "; g = cx.Game(x)",
            f"cx.save(g, 'g{suffix}'); cx.load('g{suffix}')",
        )
        for suffix in (".json", ".nfg", ".npz")
    ),
    ("SS, 10⁵ profiles", "g = blind(182, 3, 183)", "cx.ss(g)"),
    ("SS, 10⁶ profiles", "g = blind(577, 3, 578)", "cx.ss(g)"),
    ("SS, 10⁷ profiles", "g = blind(1825, 3, 1826)", "cx.ss(g)"),
    ("all stochastic potentials, 10⁶ profiles", "g = blind(577, 3, 578)", "cx.stochastic_potential(g)"),
    (
        "Q⁺ under SS when all payoffs tie, 10⁶ profiles",
        "g = cx.Game(welfare=np.ones((100,) * 3, int))",
        "cx.q_plus(g, 'mean', 'ss')",
    ),
    (
        "Q⁺ under SS, 20 players with 2 actions",
        "g = cx.Game(welfare=rng.integers(0, 1000, (2,) * 20))",
        "cx.q_plus(g, 'mean', 'ss')",
    ),
    (
        "Q⁺ under SS, unlike denominators, 10³ profiles",
        "x = unlike(10, 10, 10)",
        "cx.q_plus(cx.Game(welfare=x[0]), 'mean', 'ss')",
    ),
    ("the same, 10⁴ profiles", "x = unlike(32, 10, 32)", "cx.q_plus(cx.Game(welfare=x[0]), 'mean', 'ss')"),
    ("`batch.ss`, 10⁶ games of 2x2x2", "x = rng.integers(0, 100, (10**6, 3, 2, 2, 2))", "cx.batch.ss(x)"),
    ("1,000 examples of a user's property test, 3x3x3", "", "draw(1000)"),
    ("`minimize()` in this process", "", "cx.minimize(jobs=1, save=False)"),
]


def run():
    table("Commands, start-up included", "`cxsearch ...`", "time", "peak MB")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "small.json").write_text(
            '{"welfare": [[[1, 0.5], [0.9, 0.5]], [[0.8, 0.2], [0.9, 0.3]]]}'
        )
        # Compile first: the figures are for a machine that has run the tool before.
        process(CXSEARCH, "minimize", "--engine", "anneal", "--shape", "6x2x8", "--target", "0.95")
        for line in COMMANDS:
            words = [str(SHIPPED) if word == "SHIPPED" else word for word in shlex.split(line)]
            done = process(CXSEARCH, *words, folder=folder)
            assert done.status == line.startswith("hunt"), line
            row(f"`{line.replace('SHIPPED', 'findings')}`", duration(done.seconds), f"{done.megabytes:.0f}")
    done = process(sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", SHIPPED)
    assert done.status == 0
    row(
        f"`pytest findings` ({len(list(SHIPPED.glob('*.json')))} findings)",
        duration(done.seconds),
        f"{done.megabytes:.0f}",
    )
    table("Python, after imports", "call", "time", "peak MB")
    for label, setup, call in CALLS:
        clock = f"start = time.perf_counter()\n{call}\nprint(time.perf_counter() - start)"
        done = process(sys.executable, "-c", f"{PRELUDE}\n{setup}\n{clock}")
        row(label, duration(float(done.output)), f"{done.megabytes:.0f}")
