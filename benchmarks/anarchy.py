"""Prices of anarchy for all shapes, and searches among resource games, from an empty archive."""

import json
import shlex
from fractions import Fraction
from itertools import permutations
from random import SystemRandom

from measure import CXSEARCH, baseline, duration, process, row, table

# The class with its utility, the links, and the numbers of agents.
KNOWN = [
    *((f"{model} --utility marginal", "none", (2, 3, 4)) for model in ("covering", "submodular")),
    *((f"covering --utility {rule}", "none", (2, 3, 4)) for rule in ("equal-share", "optimal")),
    ("congestion", "none", (2, 3, 4)),
    *(("covering", links, (2, 3, 4)) for links in ("1:all,2:all", "1:all,all:1")),
    ("submodular --utility valid", "1:all", (2, 3, 4)),
    ("covering --utility equal-share", "1:2", (2, 3, 4)),
    *((model, "1:3,2:1,3:2", (3,)) for model in ("covering", "submodular")),
]
LARGE = [
    *((f"covering --utility {rule}", "1:all,2:all,3:all", (50,)) for rule in ("marginal", "equal-share")),
    ("covering --utility optimal", "none", (50, 100)),
    ("congestion", "1:all,2:all", (50,)),
    ("congestion --utility optimal", "none", (50,)),
    ("submodular --utility valid", "1:2,2:3,3:4,4:5", (5,)),
]
# Our class, the plain program's, and the number of agents.
GRAPHS = [
    ("covering --utility equal-share", "covering equal", 10),
    ("covering --utility marginal", "covering marginal", 10),
    ("congestion --basis k", "affine equal", 9),
    ("covering --utility optimal", "covering gairing", 7),
    ("submodular", "submodular marginal", 4),
    ("covering --utility equal-share", None, 18),
]
SEARCHES = [
    "--class covering",
    "--class covering --utility equal-share --epsilon 1/10 --evaluator max",
    "--class covering --shape 3x2x3 --epsilon 1/10 --evaluator max",
    "--class submodular --measure q-plus --concept ss",
]


def ours(words):
    done = process(CXSEARCH, *shlex.split(words), "--json")
    (result,) = json.loads(done.output)["results"]
    return done, Fraction(result.get("infimum") or result["supremum"])


def price(model, links, agents):
    command = "maximize" if "congestion" in model else "minimize"
    return ours(f"{command} 'poa(Gf)' --class {model} --hide {links} --players {agents}")


def short(value):
    return str(value) if value.denominator < 10**6 else f"≈ {float(value):.5f}"


def run():
    table("Prices of anarchy", "`--class ...`", "links", "agents", "prices", "longest time")
    for model, links, counts in KNOWN + LARGE:
        runs = [price(model, links, agents) for agents in counts]
        agents, values = ", ".join(map(str, counts)), ", ".join(short(value) for _, value in runs)
        row(f"`{model}`", links, agents, values, duration(max(done.seconds for done, _ in runs)))

    table(
        "Random graphs",
        "`--class ...`",
        "agents",
        "time",
        "peak MB",
        "`plain_poa.py`",
        "its peak MB",
        "ratio",
    )
    for model, plain_model, agents in GRAPHS:
        pairs = (pair for pair in permutations(range(1, agents + 1), 2) if SystemRandom().random() < 0.2)
        links = ",".join(f"{i}:{j}" for i, j in pairs) or "1:2"
        done, value = price(model, links, agents)
        beside = ["", "", ""]
        if plain := plain_model and baseline("plain_poa", f"{agents} {plain_model} {links}"):
            theirs = Fraction(plain.output.split()[-3])
            # The plain program rounds, and gives the least cost over the worst.
            assert min(abs(value - theirs), abs(1 / value - theirs)) < 1e-6, (model, links)
            beside = [
                duration(plain.seconds),
                f"{plain.megabytes:.0f}",
                f"{plain.seconds / done.seconds:.3g}",
            ]
        row(f"`{model}`", agents, duration(done.seconds), f"{done.megabytes:.0f}", *beside)

    table("Resource games of one shape", "`minimize ...`", "infimum", "time")
    for options in SEARCHES:
        done, value = ours(f"minimize {options}")
        row(f"`{options}`", value, duration(done.seconds))
