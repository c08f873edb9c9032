"""A class, a concept and an engine that declare nothing are right from the start."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from fractions import Fraction as F
from itertools import product
from pathlib import Path
from textwrap import indent

import pytest
from hypothesis import given, settings

import cxsearch as cx
import definitions as d
from cxsearch.formats.json_game import from_json
from cxsearch.games.game_class import GameClass
from cxsearch.games.space import Space
from cxsearch_strategies.classes import members

PAGE = Path(__file__).parents[1] / "docs/architecture.md"
QUICK = {"jobs": 1, "save": False}


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """Runs the command of a copy of the package, to which the manual's examples have been added."""
    root = tmp_path_factory.mktemp("extended")
    shutil.copytree(Path(cx.__file__).parent, root / "cxsearch")
    blocks = re.findall(
        r"```python\n# (cxsearch/\S+\.py)(?:, in (\w+))?\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL
    )
    assert len(blocks) == 5
    for name, table, code in blocks:
        if table:
            before, opening, after = re.split(
                f"(^{table}: .* = {{\n)", (root / name).read_text("utf-8"), flags=re.MULTILINE
            )
            code = before + opening + indent(code, "    ") + after
        (root / name).write_text(code, "utf-8")
    portfolio = root / "cxsearch/engines/portfolio.py"
    listed = portfolio.read_text("utf-8").replace("Grids(),", "Grids(), Guessing(),")
    portfolio.write_text(f"from cxsearch.engines.guessing import Guessing\n{listed}", "utf-8")

    def run(line, status=0):
        words = [sys.executable, "-c", "from cxsearch.cli import main; main()", *shlex.split(line), "--json"]
        done = subprocess.run(
            words, capture_output=True, text=True, env=os.environ | {"PYTHONPATH": str(root)}
        )
        assert done.returncode == status, done.stderr
        return json.loads(done.stdout)

    return run


def test_the_manuals_class(extended):
    (true,) = extended("hunt 'optima <= pne(G)' --class doubled --shape 2x2 --shape 3x2 --jobs 1")["results"]
    assert (true["verdict"], true["proof"]["lemmas"]) == ("proved", [])
    # Both of these hold in exact potential games.
    (false,) = extended("hunt 'ss(G) == optima' --class doubled --shape 2x2 --jobs 1", 1)["results"]
    U, W = d.tables(from_json(false["game"]))
    assert d.ss((2, 2), U) != {a for a in W if W[a] == 1}
    assert all(len({U[0][b] - 2 * W[b] for b in d.line((2, 2), a, 0)}) == 1 for a in W)
    (least,) = extended("minimize --class doubled --shape 2x2 --evaluator max")["results"]
    # Player 1 is misled by ε of her own payoff, which is ε/2 of W.
    assert (least["infimum"], least["proof"]["lemmas"]) == ("19/20", ["one-sided"])
    assert extended("findings check --prove") | {"results": 0} == {
        "checked": 4,
        "failed": 0,
        "repeated": 3,
        "results": 0,
    }


def maximin(shape, U):
    def worst(i, action):
        return min(U[i][a] for a in U[i] if a[i] == action)

    return set(
        product(
            *(
                [x for x in range(k) if all(worst(i, x) >= worst(i, y) for y in range(k))]
                for i, k in enumerate(shape)
            )
        )
    )


def test_the_manuals_concept(extended):
    scope = "--shape 2x2 --jobs 1 --evaluator min"
    (true,) = extended(f"hunt 'maximin(Gf) == maximin(G)' {scope}")["results"]
    assert (true["verdict"], true["proof"]["lemmas"]) == ("proved", [])
    # With g_i set aside, as it is for the built-in concepts, this would be proved.
    (false,) = extended(f"hunt 'best(maximin(G)) > 0' {scope}", 1)["results"]
    U, W = d.tables(game := from_json(false["game"]))
    assert all(W[a] == 0 for a in maximin(game.shape, U))
    (least,) = extended(
        f"minimize --concept maximin --measure q-plus --class identical {scope} --evaluator every"
    )["results"][:1]
    U, W = d.tables(from_json(least["game"]))
    before, after = ([W[a] for a in maximin((2, 2), V)] for V in (U, d.reduced((2, 2), U, min, [(0, 1)])))
    assert F(least["value"]) == min(after) / max(before) >= F(least["infimum"]) == F(9, 10)
    assert extended("findings check --prove")["failed"] == 0
    shown = extended(f"analyze {false['finding']} --concept maximin --evaluator max --evaluator every")
    assert set(map(tuple, shown["nominal"]["maximin"])) == maximin(game.shape, d.tables(game)[0])
    assert shown["results"][1]["maximin"] is None


def test_the_manuals_engine(extended):
    (result,) = extended("hunt 'abr(Gf) == abr(G)' --evaluator min --engine guess --jobs 1", 1)["results"]
    assert result["engine"] == "guess"


class BestLast(GameClass):
    """Identical interests, with the only optimum at the last profile. Relabelling would empty it."""

    name = "best-last"

    def tied(self, i, welfare):
        return welfare

    def own_axes(self, i, players):
        return None

    def conditions(self, welfare, utilities):
        return [x < welfare.flat[-1] for x in welfare.ravel()[:-1]]


def test_a_class_that_names_a_profile_is_not_relabelled():
    scope = {"game_class": BestLast(), "shape": "2x2", "evaluator": "min", "engine": "z3", **QUICK}
    assert cx.hunt("q_minus(abr) >= 1", **scope)[0].verdict == "refuted"
    assert cx.minimize(**scope)[0].infimum == F(9, 10)


def test_games_outside_the_class_are_no_evidence():
    class Nothing(BestLast):
        def conditions(self, welfare, utilities):
            return [welfare.flat[0] > 1]

    (result,) = cx.hunt("eps >= 0", game_class=Nothing(), shape="2x2", **QUICK)
    assert (result.verdict, result.sampling.nonvacuous) == ("vacuous", 0)


@settings(max_examples=20)
@given(members(Space.parse(BestLast(), "2x2", "1/4")))
def test_the_strategies_draw_only_members_of_a_new_class(game):
    assert cx.ss(game) == {(1, 1)} and cx.epsilon(game) <= F(1, 4)
