"""Constructions and formulas, from an empty archive, and searches that a ladder answers."""

import json
from fractions import Fraction
from math import prod
from random import SystemRandom

from measure import CXSEARCH, baseline, duration, process, row, table

CONSTRUCTIONS = [
    ("--epsilon 1/100", "pg any abr 2 3 30 1/100"),
    ("--epsilon 1/1000", None),
    ("--epsilon 1/3000", None),
    ("--class identical --concept ss --epsilon 1/40", "ii any ss 1 2 30 1/40"),
]
FORMULAS = [
    "--evaluator max",
    "--evaluator max --concept pne",
    "--evaluator mean --measure q-plus --concept ss --shape 3x3",
    "",
    "--evaluator every --shape 3x2x3",
    "--evaluator min --measure q-plus --concept ss --shape 2x2x2",
]
SEARCHES = [
    "minimize --evaluator every --shape 6x2x7 --epsilon 1/10 --target 1/10",
    "minimize --evaluator every --shape 28x2x26 --epsilon 1/50 --target 1/50",
    "minimize --evaluator every --class identical --concept ss --shape 42x2x41 --epsilon 1/40 --target 1/40",
    "minimize --evaluator every --shape 1000x2x1000 --epsilon 1/1900 --target 1/1900",
]
SEEDS = 10


def ours(words):
    done = process(CXSEARCH, *words.split(), "--json", "--seed", SystemRandom().randrange(10**6))
    return done, json.loads(done.output)["results"]


def run():
    table("Constructions", "`construct ...`", "profiles", "time", "peak MB", "`plain_ladder.py`", "ratio")
    for options, arguments in CONSTRUCTIONS:
        runs = sorted((ours(f"construct {options}") for _ in range(5)), key=lambda run: run[0].seconds)
        done, (result,) = runs[2]
        (instance,) = result["instances"]
        assert result["every_length"] and Fraction(instance["value"]) <= Fraction(instance["epsilon"])
        plain = arguments and baseline("plain_ladder", arguments).seconds
        beside = [duration(plain), f"{plain / done.seconds:.1f}"] if plain else ["", ""]
        row(
            f"`{options}`",
            f"{prod(instance['shape']):,}",
            duration(done.seconds),
            f"{done.megabytes:.0f}",
            *beside,
        )

    table("Formulas", "`formula ...`", "infimum for small ε", "time")
    for options in FORMULAS:
        done, results = ours(f"formula {options} --require-proof")
        first = {result["pieces"][1]["infimum"] for result in results}
        row(
            f"`{options}`" if options else "the four evaluators",
            "; ".join(first) + " (open)" * bool(done.status),
            duration(done.seconds),
        )

    table("Searches", "`cxsearch ...`", "fresh seeds that reached the target", "longest time")
    for words in SEARCHES:
        runs = [ours(words) for _ in range(SEEDS)]
        reached = sum(Fraction(result["value"]) <= Fraction(words.split()[-1]) for _, (result,) in runs)
        row(f"`{words}`", f"{reached} of {SEEDS}", duration(max(done.seconds for done, _ in runs)))
