"""The frontier: the worst value found at each size, against what is proved and what the paper promises."""

import csv
import io
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from math import isnan, nan, prod
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from cxsearch.catalog.bounds import paper_bound, paper_promise
from cxsearch.errors import InputError
from cxsearch.formats.atomic import PathLike, write_atomically
from cxsearch.games.shapes import shape_text
from cxsearch.problem.results import Extremum
from cxsearch.problem.sense import Sense
from cxsearch.report.figure import COLOURS, MARKERS, canvas, encoded, picture_format, wrapped
from cxsearch.report.graphs import graphs_picture
from cxsearch.report.wording import scope_text, shape_of, subject_text
from cxsearch.text import visible

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import SubFigure

# More shapes than this cannot be named along an axis, and stand by their number of profiles.
_MOST_NAMED = 24
_HUGE = Fraction(10**300)
_BAR: dict[str, Any] = {"alpha": 0.35, "solid_capstyle": "butt"}
# An arrow that rises from a short base line.
_ARROW = np.array([(-0.3, 0), (0.3, 0), (0, 0), (0, 1), (-0.2, 0.65), (0, 1), (0.2, 0.65), (0, 1), (0, 0)])


def frontier_csv(results: Sequence[Extremum]) -> str:
    """One row to a result. Exact numbers come with decimals, since spreadsheets read 4/5 as a date."""
    sense = results[0].question.sense if results else Sense.LEAST
    numbers = ("epsilon", "value", sense.bound, sense.extremum, "paper_bound")
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(
        [
            *("measure", "concept", "class", "hide", "where", "evaluator", "shape", "profiles"),
            *(*numbers, "attained", "finding", *(f"{name}_decimal" for name in numbers)),
            *("loss_in_epsilons", "objective", "coupling", "unbounded", "rule", "failure"),
        ]
    )
    for r in results:
        objective, space = r.objective, r.question.space
        values = (r.epsilon, r.value, r.bound, r.extremum, paper_bound(r.question))
        where = "" if objective.assume.text == "True" else objective.assume.text
        writer.writerow(
            [
                *((q.measure, q.concept) if (q := objective.quality) else (None, None)),
                *(_inert(str(space.game_class)), space.hide),
                *(
                    _inert(where),
                    _inert(r.evaluator or ""),
                    shape_of(r),
                    None if r.all_shapes else space.profiles,
                    *values,
                ),
                *(None if r.attained is None else str(r.attained).lower(), _inert(str(r.finding or ""))),
                *(None if x is None else _point(x) for x in values),
                None if r.loss is None else _point(r.loss),
                *(_inert(objective.source.text), space.coupling or space.hide, str(r.unbounded).lower()),
                *r.question.dynamics.named.values(),
            ]
        )
    return out.getvalue()


def _inert(text: str) -> str:
    """A spreadsheet runs a cell that begins like a formula, unless an apostrophe leads."""
    text = visible(text)
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text


def _point(value: Fraction | None) -> float:
    return nan if value is None else float(max(-_HUGE, min(value, _HUGE)))


def plot_frontier(results: Sequence[Extremum], path: PathLike) -> None:
    """Draw the value against the shape, or against ε for one shape. If the links vary, draw the graphs."""
    one_objective = len({(r.objective, r.question.space.game_class) for r in results}) == 1
    draw = graphs_picture if one_objective and len({r.hide for r in results}) > 1 else frontier_picture
    write_atomically(path, draw(results, picture_format(path)))


def by_objective(results: Sequence[Extremum]) -> dict[str, list[Extremum]]:
    """The results that can share axes, under a title, each group smallest first."""
    groups: dict[str, list[Extremum]] = {}
    for r in sorted(results, key=lambda r: (prod(r.shape), r.shape, r.epsilon is None, r.epsilon or 0)):
        subject = "greatest " * (r.question.sense is Sense.GREATEST) + subject_text(r.question)
        groups.setdefault(f"{subject}: {scope_text(r.question)}", []).append(r)
    return dict(sorted(groups.items()))


def frontier_picture(results: Sequence[Extremum], format: str) -> bytes:
    if not (groups := by_objective(results)):
        raise InputError("there are no results to draw a frontier from")
    with canvas(3.3 * len(groups)) as figure:
        grid = figure.add_gridspec(len(groups))
        for k, (title, group) in enumerate(groups.items()):
            _panel(figure.add_subfigure(grid[k]), title, group)
        return encoded(figure, format)


class _Cell(NamedTuple):
    """What is known of the extreme value at one place on the axis. What is not known is NaN."""

    low: float
    witness: float
    settled: bool
    """Whether `low`, the proved bound, is the infimum or the supremum itself."""
    unproved: float
    """How far an open interval is drawn if nothing is proved: Q is never negative."""


def _cell(results: list[Extremum]) -> _Cell:
    """The extreme of several results is settled only if no open one could go further."""
    pick, of_q = min if results[0].question.sense is Sense.LEAST else max, results[0].objective.quality
    # A space that is proved empty has no value to draw.
    results = [r for r in results if not r.empty]
    lows = [r.bound if r.extremum is None else r.extremum for r in results]
    low = None if None in lows else pick((x for x in lows if x is not None), default=None)
    witness = _point(pick((r.value for r in results if r.value is not None), default=None))
    return _Cell(
        _point(low),
        witness,
        low is not None and any(r.extremum == low for r in results),
        0 if of_q else witness,
    )


def _panel(figure: "SubFigure", title: str, results: list[Extremum]) -> None:
    shapes, epsilons = list(dict.fromkeys(r.shape for r in results)), {r.epsilon for r in results}
    by_epsilon = len(shapes) == 1 and len(epsilons) > 1 and None not in epsilons
    sense = results[0].question.sense
    by_size = len(shapes) > _MOST_NAMED
    position = {shape: prod(shape) if by_size else k for k, shape in enumerate(shapes)}

    def bounded(r: Extremum) -> str:
        return "any ε" if r.epsilon is None else f"ε ≤ {r.epsilon}"

    grouped: dict[tuple[str | None, str], dict[float, list[Extremum]]] = {}
    for r in results:
        suffix = "" if by_epsilon or len(epsilons) == 1 else f", {bounded(r)}"
        place = _point(r.epsilon) if by_epsilon else position[r.shape]
        grouped.setdefault((r.evaluator, suffix), {}).setdefault(place, []).append(r)
    series: dict[str, dict[float, _Cell]] = {}
    promised: dict[str, dict[float, float]] = {}
    for (evaluator, suffix), places in grouped.items():
        cells = series[visible(evaluator or "any evaluator") + suffix] = {}
        for place, here in places.items():
            cells[place] = _cell(here)
            if promise := _promise(here):
                promised.setdefault(promise[0] + suffix, {})[place] = float(promise[1])
    drawn = [cell for cells in series.values() for cell in cells.values()]
    ours = [q for cell in drawn for q in _ends(cell) if not isnan(q)]
    theirs = [q for points in promised.values() for q in points.values()]
    # Beside a bound as loose as Theorem 13's, the results would be one flat line; they get a close-up above.
    close_up = bool(ours and theirs) and 0 < 4 * (max(ours) - min(ours)) < max(ours) - min(theirs)
    stack = figure.subplots(1 + close_up, sharex=True, squeeze=False)[:, 0]
    for axes in stack:
        _draw_results(axes, series, 0.5 if by_size else 1, sense)
        axes.grid(axis="y", color="0.92", lw=0.6)
        axes.margins(y=0.12)
    if close_up:
        stack[0].set_ylabel("close-up")
    _explain_marks(axes, drawn, sense)
    for k, (name, points) in enumerate(promised.items()):
        look = {"ls": ("--", ":", "-.")[k % 3], "lw": 0.9, "ms": 0 if by_size else 4}
        axes.plot(*zip(*sorted(points.items()), strict=True), "kx", label=f"the paper: {name}", **look)
    if by_epsilon:
        axes.set_xlabel("bound on ε")
        title += f", shape {shape_text(shapes[0])}"
    elif by_size:
        axes.set(
            xscale="log",
            xlabel=f"profiles (the worst of the shapes of each size; {len(shapes):,} shapes)",
        )
        sizes = sorted(set(position.values()))
        ticks = sorted({round(sizes[0] * (sizes[-1] / sizes[0]) ** (k / 6)) for k in range(7)})
        axes.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
        axes.minorticks_off()
    else:
        names = [f"{shape_text(s).replace('x', '×')} ({prod(s):,})" for s in shapes]
        slant = {"rotation": 45, "ha": "right"} if sum(map(len, names)) > 70 else {}
        axes.set_xticks(range(len(shapes)), names, minor=False, **slant)
        axes.set(xlabel="shape (profiles)", xlim=(-0.4, len(shapes) - 0.6))
    title += f", {bounded(results[0])}" if len(epsilons) == 1 else ""
    stack[0].set_title(wrapped(title, 80), loc="left")
    axes.set_ylabel(wrapped(subject_text(results[0].question), 45))
    keys = axes.get_legend_handles_labels()
    figure.legend(*keys, loc="outside right center", labelspacing=0.7, ncols=1 + len(keys[0]) // 15)


def _promise(results: list[Extremum]) -> tuple[str, Fraction] | None:
    """What the paper promises of all of them. Among shapes of one size that depends on the players alone."""
    promises = [paper_promise(r.question) for r in {len(r.shape): r for r in results}.values()]
    return None if None in promises else min(filter(None, promises), key=lambda promise: promise[1])


def _ends(cell: _Cell) -> tuple[float, float]:
    return cell.unproved if isnan(cell.low) and not isnan(cell.witness) else cell.low, cell.witness


def _draw_results(axes: "Axes", series: dict[str, dict[float, _Cell]], zoom: float, sense: Sense) -> None:
    from matplotlib.transforms import offset_copy

    step = min(4 * zoom, 24 / len(series))
    for k, (name, cells) in enumerate(series.items()):
        colour, marker = COLOURS[k % len(COLOURS)], MARKERS[k % len(MARKERS)]
        x, ends = np.array(list(cells)), np.array(list(map(_ends, cells.values())))
        low, witness, settled, _ = np.array(list(cells.values())).T
        is_open, unseen = settled == 0, np.isnan(witness)
        # Evaluators often agree; side by side, each one stays visible.
        beside = offset_copy(
            axes.transData, axes.figure.figure, step * (k - (len(series) - 1) / 2), 0, "points"
        )
        plot = partial(axes.plot, color=colour, transform=beside)
        # NaN breaks the line, so that it never passes through or over an open cell.
        infima = np.where(is_open, nan, low)
        # The line stays in place: shifted sideways, a sloping one would seem to lie above its equals.
        axes.plot(x, infima, color=colour, gid=f"settled-{k}")
        plot(x, infima, ls="", marker=marker, ms=4.5 * zoom, label=name)
        bars = np.c_[ends, np.full(len(x), nan)][is_open]
        plot(np.repeat(x[is_open], 3), bars.ravel(), gid=f"open-{k}", lw=3 * zoom, **_BAR)
        plot(x, witness, ls="", marker=marker, ms=4.5 * zoom, mfc="none", mew=0.9 * zoom)
        plot(x, np.where(is_open & ~unseen, low, nan), "_", ms=7 * zoom, mew=1.4)
        plot(
            x,
            np.where(is_open & unseen, low, nan),
            ls="",
            marker=_ARROW * sense.sign,
            ms=16 * zoom,
            mfc="none",
            mew=0.8 * zoom,
        )
        # Matplotlib does not fit the axes to lines that are shifted.
        axes.update_datalim(np.c_[np.repeat(x, 2), ends.ravel()])
    axes.autoscale_view()


def _explain_marks(axes: "Axes", cells: list[_Cell], sense: Sense) -> None:
    key, bound = partial(axes.plot, [], [], color="0.3"), f"proved {sense.bound.replace('_', ' ')}"
    witnessed = [cell for cell in cells if not cell.settled and not isnan(cell.witness)]
    if any(cell.settled for cell in cells):
        key(marker="o", ms=4.5, label=f"settled: the {sense.extremum}")
    if any(not isnan(cell.witness) for cell in cells):
        key(ls="", marker="o", ms=4.5, mfc="none", label="witness")
    if witnessed:
        key(label=f"open: the {sense.extremum} is in here", lw=3, **_BAR)
    if any(not isnan(cell.low) for cell in witnessed):
        key(ls="", marker="_", ms=7, mew=1.4, label=bound)
    if any(not cell.settled and isnan(cell.witness) and not isnan(cell.low) for cell in cells):
        key(ls="", marker=_ARROW * sense.sign, ms=16, mfc="none", mew=0.8, label=f"{bound},\nno witness")
