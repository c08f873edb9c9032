"""The everyday commands, each in a fresh process, with its peak memory."""

import shlex
import sys
import tempfile
from pathlib import Path

from measure import CXSEARCH, duration, process, row, table

SHIPPED = Path(__file__).parents[1] / "findings"
COMMANDS = [
    "--help",
    "analyze ../small.json",
    "analyze theorem-5 --epsilon 1/10",
    "analyze theorem-5 --epsilon 1/100 --evaluator mean",
    "analyze theorem-10 --epsilon 1/2 --evaluator max --beta 100 --plot a.pdf --out a.tex",
    "minimize",
    "minimize --shape 3x2x3 --evaluator every",
    "hunt 'q_plus(ss) >= 1 - eps' --class identical --evaluator max --no-save",
    "hunt 'abr(Gf) == abr(G)' --shape 6x3x6 --evaluator min --engine hypothesis --no-save",
    "verify",
    "verify --cross-check",
    "frontier --no-save",
    "generate --count 1000 --shape 3x3x3 --out many",
    "generate --count 20 --where 'q_minus(abr) < 0.85' --out rare",
    "findings check --findings SHIPPED",
    "report --out report.html --findings SHIPPED",
]


def run():
    table("Commands, start-up included, the median of three runs", "`cxsearch ...`", "time", "peak MB")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "small.json").write_text(
            '{"welfare": [[[1, 0.5], [0.9, 0.5]], [[0.8, 0.2], [0.9, 0.3]]]}'
        )
        # Compile first: the figures are for a machine that has run the tool before.
        process(CXSEARCH, "minimize", "--engine", "anneal", "--shape", "6x2x8", "--target", "0.95")
        for line in COMMANDS:
            words = [str(SHIPPED) if word == "SHIPPED" else word for word in shlex.split(line)]
            runs = []
            for _ in range(3):
                with tempfile.TemporaryDirectory(dir=folder) as empty:
                    runs.append(process(CXSEARCH, *words, folder=empty))
            assert {done.status for done in runs} == {int(line.startswith("hunt"))}, line
            done = sorted(runs, key=lambda done: done.seconds)[1]
            row(f"`{line.replace('SHIPPED', 'findings')}`", duration(done.seconds), f"{done.megabytes:.0f}")
    done = process(sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", SHIPPED)
    assert done.status == 0
    row(
        f"`pytest findings` ({len(list(SHIPPED.glob('*.json')))} findings)",
        duration(done.seconds),
        f"{done.megabytes:.0f}",
    )
