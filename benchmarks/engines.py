"""What each engine adds: the least Q that a search approaches without it, beside plain CP-SAT."""

import re
from fractions import Fraction
from random import SystemRandom

import cxsearch as cx
from cxsearch.engines import portfolio
from measure import baseline, row, table

SECONDS, EPSILON = 10, Fraction(1, 25)
# Class, concept, evaluator and shape. At this ε none of them can lose everything.
CASES = [
    ("potential", "abr", "every", "5x2x7"),
    ("potential", "abr", "mean", "5x3x6"),
    ("potential", "abr", "max", "3x2x4x4"),
    ("potential", "abr", "every", "2x2x2x2x2x2"),
    ("potential", "abr", "min", "3x3x2x2x3"),
    ("identical", "ss", "every", "7x2x8"),
    ("identical", "ss", "every", "4x2x3x3"),
    ("identical", "ss", "mean", "2x2x3x3x3"),
]
LEFT_OUT = ["Ladders", "Chains", "Refining", "Annealing"]


def loss(q):
    return f"{float((1 - q) / EPSILON):.2f}"


def ours(game_class, concept, evaluator, shape, left_out):
    everything = portfolio.ENGINES
    portfolio.ENGINES = tuple(x for x in everything if type(x).__name__ != left_out)
    scope = {"game_class": game_class, "concept": concept, "evaluator": evaluator, "shape": shape}
    seed = SystemRandom().randrange(10**6)
    (result,) = cx.minimize(**scope, epsilon=EPSILON, time=SECONDS, save=False, seed=seed)
    portfolio.ENGINES = everything
    return "-" if result.value is None else loss(result.value)


def plain(game_class, concept, evaluator, shape):
    kind, f = "pg" if game_class == "potential" else "ii", "any" if evaluator == "every" else evaluator
    done = baseline(
        "plain_cpsat", f"{shape} {kind} {f} {EPSILON} 500 {SECONDS} 2" + " ss" * (concept == "ss")
    )
    found = re.findall(r"'([0-9/]+)'", done.output)
    return loss(max(map(Fraction, found))) if found else "-"


def run():
    columns = [
        "class",
        "concept",
        "evaluator",
        "shape",
        "all",
        *(f"no {x}" for x in LEFT_OUT),
        "plain CP-SAT",
    ]
    # The kernels are compiled first, so that no row pays for that.
    cx.minimize(shape="4x4x4", engine="anneal", evaluator="max", time=20, target="1/2", save=False, jobs=1)
    table(f"Loss in units of ε = {EPSILON} after {SECONDS} s", *columns)
    for case in CASES:
        row(*case, *(ours(*case, left_out) for left_out in [None, *LEFT_OUT]), plain(*case))
