"""The frontier: the worst value found at each size, against what is proved and what the paper promises."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from math import isnan, nan, prod
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from cxsearch.catalog.bounds import paper_promise
from cxsearch.errors import InputError
from cxsearch.formats.atomic import PathLike, write_atomically
from cxsearch.games.shapes import Shape, shape_text
from cxsearch.problem.results import Answer, Extremum
from cxsearch.problem.sense import Sense
from cxsearch.report.figure import COLOURS, MARKERS, canvas, encoded, legend_text, picture_format, wrapped
from cxsearch.report.graphs import graphs_picture
from cxsearch.report.resource_picture import can_draw, witnesses_picture
from cxsearch.report.wording import as_float, scope_text, subject_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import SubFigure

A = TypeVar("A", bound=Answer)

# More shapes than this cannot be named along an axis, and stand by their number of profiles.
_MOST_NAMED = 24
# Losses that differ by more than the first factor get a logarithmic axis, whose ticks end at the second.
_WIDE, _WIDEST = 8, 10**9
_BAR: dict[str, Any] = {"alpha": 0.35, "solid_capstyle": "butt"}
# An arrow that rises from a short base line.
_ARROW = np.array([(-0.3, 0), (0.3, 0), (0, 0), (0, 1), (-0.2, 0.65), (0, 1), (0.2, 0.65), (0, 1), (0, 0)])


def plot_frontier(results: Sequence[Extremum], path: PathLike) -> None:
    """Draw the results of `minimize`, `maximize` or `frontier` as PNG, SVG or PDF."""
    write_atomically(path, extrema_picture(results, picture_format(path)))


def extrema_picture(results: Sequence[Extremum], format: str) -> bytes:
    """The worst graphs if the links vary; resources if a frontier would be one point; else the frontier."""
    if len({(r.objective, r.question.space.game_class) for r in results}) == 1:
        if len({r.hide for r in results}) > 1:
            return graphs_picture(results, format)
        if places(results) == 1 and any(can_draw(r.structure) for r in results):
            return witnesses_picture(results, format)
    return frontier_picture(results, format)


def places(results: Sequence[Extremum]) -> int:
    """How many points a frontier of these results has along its axis, at most."""
    return max(len({r.shape for r in results}), len({r.epsilon for r in results}))


def by_objective(results: Sequence[A]) -> dict[str, list[A]]:
    """The results that can share axes, under a title, each group smallest first."""
    groups: dict[str, list[A]] = {}
    for r in sorted(
        results, key=lambda r: (prod(r.shape), r.shape, (e := r.question.space.epsilon) is None, e or 0)
    ):
        subject = "greatest " * (r.question.sense is Sense.GREATEST) + subject_text(r.question)
        groups.setdefault(f"{subject}: {scope_text(r.question)}", []).append(r)
    return dict(sorted(groups.items()))


def frontier_picture(results: Sequence[Extremum], format: str) -> bytes:
    if not (groups := by_objective(results)):
        raise InputError("there are no results to draw a frontier from")
    with canvas(3.6 * len(groups)) as figure:
        grid = figure.add_gridspec(len(groups))
        for k, (title, group) in enumerate(groups.items()):
            _panel(figure.add_subfigure(grid[k]), title, group)
        return encoded(figure, format)


class _Cell(NamedTuple):
    """What is known of the extreme value at one place, in the units of the axis. What is not known is NaN."""

    bound: float
    witness: float
    settled: bool
    """Whether the proved `bound` is the infimum or the supremum itself."""
    unproved: float
    """How far an open interval is drawn if nothing is proved: Q is never negative."""


_Name = tuple[str, str]
"""Of a series: its evaluator, and the shape or the ε that sets it apart."""
_Grouped = dict[_Name, dict[float, list[Extremum]]]


def _height(value: Fraction | None, result: Extremum, as_loss: bool) -> float:
    return as_float(
        (1 - value) / result.epsilon if as_loss and value is not None and result.epsilon else value
    )


def _cell(results: list[Extremum], as_loss: bool) -> _Cell:
    """The extreme of several results is settled only if no open one could go further."""
    first = results[0]
    pick, height = (
        min if first.question.sense is Sense.LEAST else max,
        partial(_height, result=first, as_loss=as_loss),
    )
    # A space that is proved empty has no value to draw.
    results = [r for r in results if not r.empty]
    bounds = [r.bound if r.extremum is None else r.extremum for r in results]
    bound = None if None in bounds else pick((x for x in bounds if x is not None), default=None)
    settled = bound is not None and any(r.extremum == bound for r in results)
    # Beside its infimum a witness adds nothing, and it would keep equal series apart.
    witness = (
        nan if settled else height(pick((r.value for r in results if r.value is not None), default=None))
    )
    at_most = first.objective.quality and first.question.sense is Sense.LEAST
    return _Cell(height(bound), witness, settled, height(Fraction(0)) if at_most else witness)


def _bounded(result: Extremum) -> str:
    return "any ε" if result.epsilon is None else f"ε ≤ {result.epsilon}"


def _panel(figure: "SubFigure", title: str, results: list[Extremum]) -> None:
    shapes, epsilons = list(dict.fromkeys(r.shape for r in results)), {r.epsilon for r in results}
    by_epsilon = len(epsilons) > len(shapes) and None not in epsilons
    by_size = len(shapes) > _MOST_NAMED and not by_epsilon
    position = {shape: prod(shape) if by_size else k for k, shape in enumerate(shapes)}
    question = results[0].question
    as_loss = bool(results[0].objective.quality and all(epsilons) and not question.space.game_class.costs)
    # What is not along the axis sets the series apart, or else stands in the title.
    others = [shape_text(r.shape) if by_epsilon else _bounded(r) for r in results]
    several, grouped = len(set(others)) > 1, _Grouped()
    for r, other in zip(results, others, strict=True):
        place = as_float(r.epsilon) if by_epsilon else position[r.shape]
        grouped.setdefault((r.evaluator or "any evaluator", other * several), {}).setdefault(
            place, []
        ).append(r)
    series, axes = _series(grouped, as_loss), figure.subplots()
    direction = question.sense.sign * (-1 if as_loss else 1)
    _draw_results(axes, series, 0.5 if by_size else 1, direction)
    _explain_marks(
        axes, [cell for _, cells in series for cell in cells.values()], question.sense, direction, as_loss
    )
    for k, (label, points) in enumerate(_promised(grouped, as_loss).items()):
        look: dict[str, Any] = {"ls": ("--", ":", "-.")[k % 3], "lw": 0.9, "ms": 0 if by_size else 4}
        axes.plot(*zip(*sorted(points.items()), strict=True), "kx", label=f"the paper: {label}", **look)
    axes.grid(axis="y", color="0.92", lw=0.6)
    axes.margins(y=0.08)
    if as_loss:
        _scale_losses(axes)
    if by_epsilon:
        axes.set_xlabel("bound on ε")
    else:
        _name_shapes(axes, shapes, by_size)
    axes.set_title(wrapped(title + f", {others[0]}" * (not several), 80), loc="left")
    axes.set_ylabel("loss (1 − Q)/ε" if as_loss else wrapped(subject_text(question), 45))
    keys = axes.get_legend_handles_labels()
    figure.legend(*keys, loc="outside right center", labelspacing=0.7, ncols=1 + len(keys[0]) // 15)


def _series(grouped: _Grouped, as_loss: bool) -> list[tuple[str, dict[float, _Cell]]]:
    """Evaluators often agree. Those that would look alike share one line."""
    alike: dict[str, tuple[list[_Name], dict[float, _Cell]]] = {}
    for name, spots in grouped.items():
        cells = {place: _cell(here, as_loss) for place, here in spots.items()}
        # As text, since NaN equals nothing.
        look = repr([(place, _ends(cell), cell.settled) for place, cell in cells.items()])
        alike.setdefault(look, ([], cells))[0].append(name)
    return [(legend_text(names), cells) for names, cells in alike.values()]


def _promised(grouped: _Grouped, as_loss: bool) -> dict[str, dict[float, float]]:
    lines: dict[str, dict[float, float]] = {}
    for (_, other), spots in grouped.items():
        for place, here in spots.items():
            if promise := _promise(here):
                label = ", ".join(filter(None, [promise[0], other]))
                lines.setdefault(label, {})[place] = _height(promise[1], here[0], as_loss)
    return lines


def _scale_losses(axes: "Axes") -> None:
    """Beside Theorem 13, or one evaluator that loses far more, the others would be one flat line."""
    low, high = axes.dataLim.intervaly
    if not _WIDE * max(low, 1) < high < _WIDEST:
        return
    axes.set_yscale("symlog", linthresh=1, linscale=0.3)
    ticks = [0, *(k * 10**power for power in range(10) for k in (1, 2, 3, 5) if high < 300 or k == 1)]
    axes.set_yticks(ticks, [f"{tick:,}" for tick in ticks])
    axes.set_ylim(low * 0.8 if low >= 1 else low - 0.2, high * 1.25)


def _name_shapes(axes: "Axes", shapes: list[Shape], by_size: bool) -> None:
    if by_size:
        axes.set(
            xscale="log", xlabel=f"profiles (the worst of the shapes of each size; {len(shapes):,} shapes)"
        )
        least, most = prod(shapes[0]), prod(shapes[-1])
        ticks = sorted({round(least * (most / least) ** (k / 6)) for k in range(7)})
        axes.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
        axes.minorticks_off()
    else:
        names = [f"{shape_text(s).replace('x', '×')} ({prod(s):,})" for s in shapes]
        slant = {"rotation": 45, "ha": "right"} if sum(map(len, names)) > 70 else {}
        axes.set_xticks(range(len(shapes)), names, minor=False, **slant)
        axes.set(xlabel="shape (profiles)", xlim=(-0.4, len(shapes) - 0.6))


def _promise(results: list[Extremum]) -> tuple[str, Fraction] | None:
    """What the paper promises of all of them. Among shapes of one size that depends on the players alone."""
    promises = [paper_promise(r.question) for r in {len(r.shape): r for r in results}.values()]
    return None if None in promises else min(filter(None, promises), key=lambda promise: promise[1])


def _ends(cell: _Cell) -> tuple[float, float]:
    return cell.unproved if isnan(cell.bound) and not isnan(cell.witness) else cell.bound, cell.witness


def _draw_results(
    axes: "Axes", series: list[tuple[str, dict[float, _Cell]]], zoom: float, direction: int
) -> None:
    from matplotlib.transforms import offset_copy

    step = min(4 * zoom, 24 / len(series))
    for k, (name, cells) in enumerate(series):
        colour, marker = COLOURS[k % len(COLOURS)], MARKERS[k % len(MARKERS)]
        x, ends = np.array(list(cells)), np.array(list(map(_ends, cells.values())))
        low, witness, settled, _ = np.array(list(cells.values())).T
        is_open, unseen = settled == 0, np.isnan(witness)
        # Series often agree in part; side by side, each one stays visible.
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
            marker=_ARROW * direction,
            ms=16 * zoom,
            mfc="none",
            mew=0.8 * zoom,
        )
        # Matplotlib does not fit the axes to lines that are shifted.
        axes.update_datalim(np.c_[np.repeat(x, 2), ends.ravel()])
    axes.autoscale_view()


def _explain_marks(axes: "Axes", cells: list[_Cell], sense: Sense, direction: int, as_loss: bool) -> None:
    key, witnessed = partial(axes.plot, [], [], color="0.3"), [x for x in cells if not isnan(x.witness)]
    extremum = "worst loss" if as_loss else sense.extremum
    if any(cell.settled for cell in cells):
        key(marker="o", ms=4.5, label=f"settled: the {extremum}")
    if witnessed:
        key(ls="", marker="o", ms=4.5, mfc="none", label="witness")
        key(label=f"open: the {extremum} is in here", lw=3, **_BAR)
    if any(not isnan(cell.bound) for cell in witnessed):
        key(ls="", marker="_", ms=7, mew=1.4, label="proved bound")
    if any(not cell.settled and isnan(cell.witness) and not isnan(cell.bound) for cell in cells):
        key(ls="", marker=_ARROW * direction, ms=16, mfc="none", mew=0.8, label="proved bound,\nno witness")
