"""Each feature at one size and at ten times that size, in a fresh process, on inputs drawn afresh."""

import shlex
import sys
import tempfile
from pathlib import Path

from measure import CXSEARCH, duration, process, row, table

# What each script can use. `n` is the size, and `shape(n)` has about n profiles.
PRELUDE = """
import time
from fractions import Fraction
from pathlib import Path
import numpy as np
import cxsearch as cx
rng = np.random.default_rng()
def shape(n):
    return (round((n / 3) ** 0.5), 3, round((n / 3) ** 0.5))
def payoffs(n):
    return rng.integers(0, 1000, (3, *shape(n)))
def common(n):
    return cx.Game(welfare=rng.integers(0, 10**9, shape(n)))
def write(n, ending):
    u = payoffs(n)
    if ending == "mat":
        from scipy.io import savemat
        savemat("g.mat", {"utilities": u})
    elif ending == "csv":
        rows = np.c_[np.indices(u.shape[1:]).reshape(3, -1).T, u.reshape(3, -1).T]
        np.savetxt("g.csv", rng.permutation(rows), "%d", ",", header="a1,a2,a3,u1,u2,u3", comments="")
    else:
        cx.save(cx.Game(u), "g." + ending)
def archive(n):
    from archive import fill
    Path("findings").mkdir()
    fill(Path("findings"), n, rng)
def files(n, text):
    for k in range(n):
        Path(f"{k}.toml").write_text(text.format(k=k + 2))
def test(text):
    Path("test_own.py").write_text(text)
def warm():
    from cxsearch.strategies import potential_games
    potential_games()
"""
CLAIM = 'claim = "q_minus(abr) >= 1 - 2*eps"\nshapes = ["2x2x2"]\nevaluators = ["max"]\nepsilon = "1/{k}"'
RUN = 'run = "minimize"\nevaluator = "max"\nepsilon = "1/{k}"\nout = "{k}.tex"\n[[expect]]\nattained = false'
OWN_TEST = (
    "import cxsearch as cx\ndef test_own(archived_game): assert cx.ss(archived_game) <= cx.abr(archived_game)"
)
PROPERTY = """
import cxsearch as cx
from hypothesis import given, settings
from cxsearch.strategies import STRATEGY
@settings(max_examples=COUNT, database=None, deadline=None)
@given(STRATEGY(shape=(3, 3, 3), epsilon="1/10"))
def test_own(game): assert cx.q_plus(game, "max", "ss") >= 0
"""
GAME = "cx.save(common(n), 'g.npz')"

# What is counted, the smaller size, the script that makes the input, and the command.
COMMANDS = [
    *(
        ("profiles", 10**5, f"write(n, '{x}')", f"analyze g.{x}")
        for x in ("json", "nfg", "npz", "csv", "mat")
    ),
    ("profiles", 10**5, GAME, "analyze g.npz --failure last-seen"),
    ("profiles", 10**5, GAME, "analyze g.npz --evaluator max --plot g.pdf"),
    ("profiles", 900, GAME, "analyze g.npz --out g.tex"),
    ("profiles", 10**3, GAME, "findings add g.npz --evaluator max"),
    ("findings", 300, "archive(n)", "findings list"),
    ("findings", 300, "archive(n)", "findings check"),
    ("findings", 300, "archive(n)", "report"),
    ("games", 100, "", "generate --shape 3x3x3 --out games --count {n}"),
    ("agents", 10, "", "minimize poa(Gf) --class covering --utility equal-share --hide 1:all --players {n}"),
    ("files", 3, f"files(n, {RUN!r})", "run ."),
]
PYTEST = [
    ("findings", 300, "archive(n)", "findings"),
    ("games", 300, f"archive(n); test({OWN_TEST!r})", "test_own.py"),
    ("claims", 3, f"files(n, {CLAIM!r})", "."),
    ("runs", 3, f"files(n, {RUN!r})", "."),
    *(
        (
            f"examples of `{name}`",
            100,
            f"test({PROPERTY.replace('STRATEGY', name)!r}.replace('COUNT', str(n)))",
            "test_own.py",
        )
        for name in ("potential_games", "hard_games")
    ),
]
# A label, what is counted, the smaller size, what is not timed, and what is.
CALLS = [
    ("`Game` from integers", "profiles", 10**6, "x = payoffs(n)", "cx.Game(x).welfare"),
    ("`Game` from short decimals", "profiles", 10**5, "x = payoffs(n) / 100", "cx.Game(x).welfare"),
    ("`Game` from nested lists", "profiles", 10**5, "x = payoffs(n).tolist()", "cx.Game(x).welfare"),
    (
        "`Game` from arbitrary floats",
        "profiles",
        10**4,
        "x = rng.random((3, *shape(n)))",
        "cx.Game(x).welfare",
    ),
    *(
        (f"`save` as .{x}", "profiles", 10**5, "g = cx.Game(payoffs(n))", f"cx.save(g, 'g.{x}')")
        for x in ("json", "nfg", "npz")
    ),
    *(
        (f"`{name}` of a reduced game", "profiles", 10**6, "g = cx.reduce(common(n), 'max')", f"cx.{name}(g)")
        for name in ("abr", "ss")
    ),
    (
        "`stochastic_potential`",
        "profiles",
        10**5,
        "g = cx.reduce(common(n), 'max')",
        "cx.stochastic_potential(g)",
    ),
    (
        "`q_plus`, all payoffs tied",
        "profiles",
        10**5,
        "g = cx.Game(welfare=np.ones(shape(n), int))",
        "cx.q_plus(g, 'mean', 'ss')",
    ),
    (
        "`q_plus`, unlike denominators",
        "profiles",
        10**3,
        "x = np.frompyfunc(Fraction, 2, 1)(*rng.integers(1, 10**6, (2, *shape(n))).astype(object))",
        "cx.q_plus(cx.Game(welfare=x), 'mean', 'ss')",
    ),
    *(
        (
            f"`ss` under `{name}`",
            "profiles",
            size,
            "g = common(n)",
            f"cx.ss(cx.reduce(g, {failure}), rule='{rule}')",
        )
        for name, size, rule, failure in [
            ("metropolis", 10**5, "metropolis", "'max'"),
            ("mistakes", 10**5, "mistakes", "'max'"),
            ("intermittent", 10**5, "logit", "failure='intermittent'"),
            ("last-seen", 10**5, "logit", "failure='last-seen'"),
        ]
    ),
    ("`batch.ss`", "games", 10**5, "x = rng.integers(0, 100, (n, 3, 2, 2, 2))", "cx.batch.ss(x)"),
    ("`construct`", "profiles", 5 * 10**5, "", "cx.construct(epsilon=Fraction(1, round((2 * n) ** 0.5)))"),
    (
        "`minimize`, one for each ε",
        "results",
        10,
        "",
        "cx.minimize(evaluator='max', epsilon=[Fraction(1, k + 2) for k in range(n)])",
    ),
]


def script(n, *lines):
    own = f"import sys; sys.path.append({str(Path(__file__).parent)!r})"
    return sys.executable, "-c", "\n".join([own, PRELUDE, f"n = {n}", *lines])


def whole(n, setup, words):
    with tempfile.TemporaryDirectory() as folder:
        assert process(*script(n, setup), folder=folder).status == 0, setup
        done = process(*words, folder=folder)
    assert done.status == 0, words
    return done.seconds, done.megabytes


def inside(n, setup, call):
    done = process(
        *script(n, "warm()", setup, "start = time.perf_counter()", call, "print(time.perf_counter() - start)")
    )
    return float(done.output), done.megabytes


def compare(label, unit, n, measure):
    (small, _), (large, megabytes) = measure(n), measure(10 * n)
    row(label, f"{n:,} {unit}", duration(small), duration(large), f"{large / small:.1f}", f"{megabytes:.0f}")


def run():
    columns = "size", "time", "at ten times the size", "ratio", "peak MB there"
    table("Commands, start-up included", "`cxsearch ...`", *columns)
    for unit, size, setup, line in COMMANDS:
        compare(
            f"`{line.format(n='N')}`",
            unit,
            size,
            lambda n, setup=setup, line=line: whole(n, setup, [CXSEARCH, *shlex.split(line.format(n=n))]),
        )
    table("pytest, start-up included", "`pytest ...`", *columns)
    for unit, size, setup, place in PYTEST:
        words = [sys.executable, "-m", "pytest", "-q", place]
        compare(f"`{place}`", unit, size, lambda n, setup=setup, words=words: whole(n, setup, words))
    table("Python, after imports", "call", *columns)
    for label, unit, size, setup, call in CALLS:
        compare(label, unit, size, lambda n, setup=setup, call=call: inside(n, setup, call))
