"""Exact infima over all real games of a shape, beside plain Z3 on the rows that it can finish."""

import json

from measure import CXSEARCH, baseline, duration, process, row, table

# Measure, concept, class, evaluators, shape, links, ε, the known infimum and whether it is attained.
QUICK = [
    ("minus", "abr", "potential", "max", "2x2", "1:2", "1/10", "9/10", False),
    ("minus", "abr", "potential", "max min", "2x2x2", "1:2", "1/10", "4/5", False),
    ("minus", "abr", "identical", "max", "2x2x2", "1:2", "1/10", "1", True),
    ("minus", "abr", "identical", "mean", "2x2x2", "1:2", "1/10", "9/10", False),
    ("minus", "abr", "potential", "max", "2x2x3", "1:2", "1/10", "7/10", False),
    ("minus", "ss", "potential", "max mean", "2x2x2", "1:2", "1/100", "49/50", False),
    ("minus", "ss", "identical", "max mean", "2x2x2", "1:2", "1/100", "99/100", False),
    ("plus", "ss", "potential", "max", "2x2", "1:2", "1/100", "49/50", True),
    ("plus", "ss", "potential", "mean", "3x3", "1:2", "1/100", "293/300", True),
    ("plus", "ss", "potential", "max min mean", "2x2x2", "1:2", "1/100", "24/25", True),
    ("plus", "ss", "identical", "max min", "2x2x2", "1:2", "1/100", "49/50", True),
    ("plus", "ss", "identical", "max min mean", "2x2x2", "all:2", "1/100", "99/100", True),
]
SLOW = [
    ("minus", "abr", "potential", "max", "2x2x2x2", "1:2", "1/10", "3/5", False),
    ("plus", "ss", "potential", "max", "3x2x2", "1:2", "1/100", "24/25", True),
    ("plus", "ss", "potential", "max", "2x3x2", "1:2", "1/100", "19/20", True),
    ("plus", "ss", "potential", "max", "2x2x3", "1:2", "1/100", "19/20", True),
    ("plus", "ss", "identical", "max", "3x2x3", "1:2", "1/100", "97/100", True),
]
BEYOND = [
    ("minus", "abr", "potential", "max", "3x2x3", "1:2", "1/10", "3/5", False),
    ("plus", "ss", "potential", "max", "3x2x3", "1:2", "1/100", "47/50", True),
    ("plus", "ss", "identical", "max", "2x2x2x2", "1:2", "1/100", "24/25", True),
]


def run():
    columns = (
        "Q",
        "class",
        "evaluators",
        "shape",
        "links",
        "ε",
        "infimum",
        "attained",
        "cxsearch",
        "plain Z3",
        "ratio",
    )
    table("Exact infima, whole commands", *columns)
    for case in QUICK + SLOW + BEYOND:
        measure, concept, game_class, evaluators, shape, hide, epsilon, infimum, attained = case
        options = (
            f"--measure q-{measure} --concept {concept} --class {game_class} --shape {shape} --hide {hide}"
        )
        options += f" --epsilon {epsilon} --time 600 --json" + "".join(
            f" --evaluator {f}" for f in evaluators.split()
        )
        ours = process(CXSEARCH, "minimize", *options.split())
        assert {(r["infimum"], r["attained"]) for r in json.loads(ours.output)["results"]} == {
            (infimum, attained)
        }
        beside = ["", ""]
        if case in SLOW:
            kind = "pg" if game_class == "potential" else "ii"
            plain = baseline("plain_z3", f"{shape} {kind} max {concept} {measure} {epsilon} 600")
            assert f"inf = {infimum}" in plain.output
            beside = [duration(plain.seconds), f"{plain.seconds / ours.seconds:.0f}"]
        q = f"Q{'⁻' if measure == 'minus' else '⁺'} {concept}"
        row(
            q,
            game_class,
            evaluators,
            shape,
            hide,
            epsilon,
            infimum,
            "yes" if attained else "no",
            duration(ours.seconds),
            *beside,
        )
