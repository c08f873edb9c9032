"""How soon a search reaches a target from an empty archive, and how far the plain programs get."""

import json
import re
from fractions import Fraction
from random import SystemRandom
from statistics import median

from measure import CXSEARCH, baseline, duration, process, row, table

ABR, SS = "--evaluator every", "--concept ss --class identical --evaluator every"
PLUS = "--measure q-plus --concept ss --evaluator max"
# Options, shape, ε, target, seconds allowed, and the plain program with its arguments.
ROWS = [
    (ABR, "6x2x7", "1/10", "1/10", 30, "plain_cpsat", "6x2x7 pg any 1/10 200 30 2"),
    (ABR, "2x2x2x2x2x2", "1/10", "1/10", 10, "plain_cpsat", "2x2x2x2x2x2 pg any 1/10 200 10 2"),
    (ABR, "13x2x14", "1/20", "1/20", 30, "plain_cpsat", "13x2x14 pg any 1/20 400 30 2"),
    (SS, "11x2x12", "1/10", "1/10", 30, "plain_cpsat", "11x2x12 ii any 1/10 200 30 2 ss"),
    (PLUS, "5x2x5", "1/100", "93/100", 10, "plain_anneal", "anneal 5x2x5 pg plus 1"),
    (PLUS, "4x2x2", "1/100", "24/25", 5, "plain_anneal", "anneal 4x2x2 pg plus 1"),
]
# Nothing was tuned on these.
OTHERS = [
    (ABR, "5x2x6", "1/8", "1/8", 15, "plain_cpsat", "5x2x6 pg any 1/8 160 15 2"),
    (ABR, "3x2x3x3", "1/12", "1/4", 15, "plain_cpsat", "3x2x3x3 pg any 1/12 240 15 2"),
    ("--evaluator mean", "8x3x8", "2/25", "1/10", 15, "plain_cpsat", "8x3x8 pg mean 2/25 250 15 2"),
    (SS, "8x2x8", "1/7", "1/7", 15, "plain_cpsat", "8x2x8 ii any 1/7 140 15 2 ss"),
]


def plain_value(name, arguments, epsilon):
    done = baseline(name, arguments)
    if name == "plain_anneal":
        loss = median(map(float, re.search(r"\[(.*)\]", done.output)[1].split()))
        return f"annealing: {1 - loss * Fraction(epsilon):.4g} in {duration(done.seconds)}"
    found = re.findall(r"'([0-9/]+)'", done.output)
    value = f"{float(max(map(Fraction, found))):.4g}" if found else "no game"
    return f"CP-SAT: {value} in {duration(done.seconds)}"


def run(findings=None, plain=True):
    columns = (
        "`minimize ...`",
        "target",
        "limit",
        "Q (median)",
        "time (median)",
        "times",
        "the plain program",
    )
    table("Reaching a target, whole commands", *columns)
    for options, shape, epsilon, target, seconds, name, arguments in ROWS + OTHERS:
        words = f"{options} --shape {shape} --epsilon {epsilon}"
        runs = []
        for _ in range(3):
            more = [
                "--target",
                target,
                "--time",
                seconds,
                "--seed",
                SystemRandom().randrange(10**6),
                "--json",
            ]
            runs.append(
                process(
                    CXSEARCH, "minimize", *words.split(), *more, *["--findings", findings] * bool(findings)
                )
            )
        results = [json.loads(done.output)["results"][0] for done in runs]
        assert all(result["finding"] for result in results)
        value = median(Fraction(result["value"]) for result in results)
        times = sorted(done.seconds for done in runs)
        reached = f"{float(value):.4g}" + ("" if value <= Fraction(target) else " (missed)")
        beside = plain_value(name, arguments, epsilon) if plain else ""
        row(
            f"`{words}`",
            target,
            f"{seconds} s",
            reached,
            duration(median(times)),
            ", ".join(f"{t:.1f}" for t in times),
            beside,
        )
