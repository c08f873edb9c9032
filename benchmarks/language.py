"""Claims, objectives and models of the user's own, as whole commands from an empty archive."""

import json
import shlex
import tempfile

from measure import CXSEARCH, duration, process, row, table

REGRET = "maximize 'max(regret(a, G) for a in pne(Gf))'"
SMALL = ("2x2x2", "3x3")
# The command, and its shapes.
COMMANDS = [
    ("hunt 'implies(gap(G) > eps, pne(Gf) == pne(G))'", SMALL),
    ("hunt 'pne(Gf) <= pne(G, eps)' --evaluator max --evaluator min --evaluator mean", SMALL),
    ("hunt 'pne(Gf) <= pne(G, eps)' --evaluator max", ("3x3x3", "4x4x4")),
    ("hunt 'q_plus(ss) >= 1 - 2**(players - 2)*eps' --class identical", SMALL),
    ("hunt 'ss(G) <= optima' --class weighted:1,3", ("3x3",)),
    (REGRET, SMALL),
    (f"{REGRET} --evaluator max", ("3x3x3",)),
    ("minimize --evaluator owa:1/4,1/2,1/4 --measure q-plus --concept ss", ("3x3",)),
    ("frontier --graphs all", ("2x2x2",)),
    ("frontier --graphs all --measure q-plus --concept ss --evaluator max", ("2x2x2",)),
    ("frontier --graphs all --measure q-plus --concept ss", ("2x2x2",)),
]


def settled(result):
    return result.get("verdict") in ("proved", "refuted") or bool(
        result.get("infimum") or result.get("supremum")
    )


def run():
    table("The user's own model, whole commands", "`cxsearch ...`", "shape", "settled", "time", "peak MB")
    for line, shapes in COMMANDS:
        for shape in shapes:
            with tempfile.TemporaryDirectory() as folder:
                done = process(CXSEARCH, *shlex.split(line), "--shape", shape, "--json", folder=folder)
            results = json.loads(done.output)["results"]
            count = f"{sum(map(settled, results))} of {len(results)}"
            row(f"`{line}`", shape, count, duration(done.seconds), f"{done.megabytes:.0f}")
