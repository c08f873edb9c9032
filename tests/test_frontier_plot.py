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


def cell(shape, evaluator="max", epsilon="1/10", **known):
    objective = Objective.of("q-minus", "abr")
    question = Question(objective, Space.parse("potential", shape, epsilon), parse_evaluator(evaluator))
    return Minimum(question=question, **known)


def settled(shape, q, **known):
    return cell(shape, bound=q, extremum=q, **{"value": q} | known)


@pytest.fixture
def drawn(monkeypatch):
    """The axes, the solid line's heights, and each open bar as (place, bound, witness), as losses."""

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
    np.testing.assert_array_equal(line, [2, nan, 5, nan, nan, nan])
    assert bars == [(1, 7.5, 2.5), (3, 10, 5)]
    assert axes.get_ylim()[0] < 2 and axes.get_ylim()[1] > 10


def test_many_shapes_stand_by_size_and_a_size_is_settled_only_if_nothing_can_go_lower(drawn):
    results = [settled("2x3", F(1, 2)), cell("3x2", bound=F(3, 4))]
    results += [settled("2x4", F(1, 2)), cell("4x2", bound=F(1, 4))]
    results += [cell((a, b), bound=F(0)) for a in range(5, 45) for b in range(5, 45)]
    axes, line, bars = drawn(results)
    assert line[0] == 5 and np.isnan(line[1:]).all() and bars == [(8, 7.5, 5)]
    assert len(axes.get_xticks()) < 10 and len(axes.lines) < 20


def test_evaluators_share_a_line_only_if_they_agree_and_one_great_loss_flattens_no_other(drawn):
    losses = {"max": 2, "min": 2, "median": 2, "mean": 3, "sum": 90}
    results = [
        settled(shape, 1 - F(loss, 100), evaluator=name, epsilon="1/100")
        for name, loss in losses.items()
        for shape in ("2x2", "2x3")
    ]
    results += [cell(shape, "hurwicz:1/2", "1/100", value=F(49, 50)) for shape in ("2x2", "2x3")]
    axes, line, _ = drawn(results)
    assert axes.get_legend_handles_labels()[1][:4] == ["max, min, median", "mean", "sum", "hurwicz:1/2"]
    assert (list(line), axes.get_yscale()) == ([2, 2], "symlog")


def test_the_axis_is_that_of_epsilon_if_it_varies_more_than_the_shape(drawn):
    results = [
        settled(s, 1 - k * F(1, n), epsilon=F(1, n)) for k, s in [(1, "2x2"), (2, "2x3")] for n in (4, 5, 8)
    ]
    axes, line, _ = drawn(results)
    assert (axes.get_xlabel(), list(line)) == ("bound on ε", [1, 1, 1])
    assert axes.get_legend_handles_labels()[1][:2] == ["max at 2x2", "max at 2x3"]
