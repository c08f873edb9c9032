"""The frontier's picture says no more than is known."""

from fractions import Fraction as F
from math import nan

import numpy as np
import pytest

from cxsearch.games.evaluators import parse_evaluator
from cxsearch.games.space import Space
from cxsearch.problem.question import Question
from cxsearch.problem.results import Minimum
from cxsearch.problem.subjects import Objective
from cxsearch.report import frontier


def cell(shape, **known):
    objective = Objective.of("q-minus", "abr")
    question = Question(objective, Space.parse("potential", shape, "1/10"), parse_evaluator("max"))
    return Minimum(question=question, **known)


def settled(shape, q, **known):
    return cell(shape, bound=q, extremum=q, **{"value": q} | known)


@pytest.fixture
def drawn(monkeypatch):
    """The axes, the solid line's heights, and each open bar as (place, low, high)."""

    def draw(results):
        monkeypatch.setattr(frontier, "encoded", lambda figure, _: figure.axes[0])
        axes = frontier.frontier_picture(results, "png")
        lines = {line.get_gid(): line.get_xydata() for line in axes.lines}
        bars = [(low[0], low[1], high[1]) for low, high, _ in lines["open-0"].reshape(-1, 3, 2)]
        return axes, lines["settled-0"][:, 1], [bar for bar in bars if not np.isnan(bar).any()]

    return draw


def test_an_open_cell_is_an_interval_off_the_solid_line(drawn):
    axes, line, bars = drawn(
        [
            settled("2x2", F(4, 5), value=F(9, 10)),
            cell("2x3", bound=F(1, 4), value=F(3, 4)),
            settled("2x4", F(1, 2)),
            cell("2x5", value=F(1, 2)),
            cell("2x6", bound=F(1, 8)),
            cell("2x7", empty=True),
        ]
    )
    np.testing.assert_array_equal(line, [0.8, nan, 0.5, nan, nan, nan])
    assert bars == [(1, 0.25, 0.75), (3, 0, 0.5)]
    assert axes.get_ylim()[0] < 0 and axes.get_ylim()[1] > 0.9


def test_many_shapes_stand_by_size_and_a_size_is_settled_only_if_nothing_can_go_lower(drawn):
    results = [settled("2x3", F(1, 2)), cell("3x2", bound=F(3, 4))]
    results += [settled("2x4", F(1, 2)), cell("4x2", bound=F(1, 4))]
    results += [cell((a, b), bound=F(0)) for a in range(5, 45) for b in range(5, 45)]
    axes, line, bars = drawn(results)
    assert line[0] == 0.5 and np.isnan(line[1:]).all() and bars == [(8, 0.25, 0.5)]
    assert len(axes.get_xticks()) < 10 and len(axes.lines) < 20
