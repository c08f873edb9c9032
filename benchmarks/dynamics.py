"""Other rules and failures: exact infima beside plain Z3, and the stable states of large games."""

import json
import sys
from fractions import Fraction
from statistics import median

from measure import CXSEARCH, baseline, duration, process, row, table

Q_PLUS = {"measure": "q-plus", "concept": "ss", "epsilon": "1/100", "jobs": 1, "save": False}
# The rule, the failure, and the known losses in units of ε for identical interests and for potential games.
CELLS = [("logit", "intermittent", 2, 4), ("logit", "last-seen", 3, 4), ("metropolis", "permanent", 2, 4)]
SEARCH = """
import time, cxsearch as cx
cx.minimize(**{options}, shape="2x2")
start = time.perf_counter()
(result,) = cx.minimize(**{options}, shape="2x2x2")
print(result.infimum, time.perf_counter() - start)
"""
GAMES = [
    *((rule, "permanent", shape) for rule in ("metropolis", "mistakes") for shape in ([100] * 3, [2] * 20)),
    *(("logit", "intermittent", shape) for shape in ([100] * 3, [2] * 20)),
    *(("logit", "last-seen", shape) for shape in ([100, 10, 100], [2] * 19)),
    *((rule, "permanent", [20, 10, 10]) for rule in ("independent", "synchronous")),
]
STABLE = """
import time, numpy as np, cxsearch as cx
game = cx.Game(welfare=np.random.default_rng().integers(0, 10**6, {shape}))
start = time.perf_counter()
cx.ss(cx.reduce(game, failure={failure!r}), rule={rule!r})
print(time.perf_counter() - start)
"""


def run():
    table("Q⁺ under other dynamics", "class", "rule", "failure", "loss", "cxsearch", "plain Z3", "ratio")
    start_up = process(sys.executable, "-c", "import networkx, z3").seconds
    for rule, failure, *losses in CELLS:
        for (game_class, kind), loss in zip((("identical", "ii"), ("potential", "pg")), losses, strict=True):
            options = Q_PLUS | {"game_class": game_class, "rule": rule, "failure": failure}
            options |= {} if failure == "last-seen" else {"evaluator": "max"}
            scripts = (SEARCH.format(options=options | {"seed": seed}) for seed in range(5))
            runs = [process(sys.executable, "-c", script).output.split() for script in scripts]
            plain = baseline("plain_z3_dynamics", f"2x2x2 {kind} max {rule} {failure} 1/100 600")
            infimum = str(1 - Fraction(loss, 100))
            assert {value for value, _ in runs} == {infimum} and f"inf = {infimum}" in plain.output
            ours, theirs = median(float(seconds) for _, seconds in runs), plain.seconds - start_up
            row(game_class, rule, failure, f"{loss}ε", *map(duration, (ours, theirs)), f"{theirs / ours:.1f}")

    table("A larger shape with memory", "`minimize ...`", "infimum", "times")
    options = (
        "--class identical --shape 3x2x3 --epsilon 1/100 --measure q-plus --concept ss --failure last-seen"
    )
    runs = [
        process(CXSEARCH, "minimize", *options.split(), "--time=300", f"--seed={k}", "--json")
        for k in range(3)
    ]
    (infimum,) = {json.loads(done.output)["results"][0]["infimum"] for done in runs}
    row(f"`{options}`", infimum, ", ".join(duration(done.seconds) for done in runs))

    table("Stable states of one game", "rule", "failure", "shape", "time", "peak MB")
    for rule, failure, shape in GAMES:
        done = process(sys.executable, "-c", STABLE.format(rule=rule, failure=failure, shape=shape))
        text = f"2^{len(shape)}" if len(shape) > 3 else "x".join(map(str, shape))
        row(rule, failure, text, duration(float(done.output)), f"{done.megabytes:.0f}")
