"""A resource game as a picture: each agent's actions above, joined to the resources that they hold."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cxsearch.errors import LimitError
from cxsearch.formats.atomic import PathLike, write_atomically
from cxsearch.games.game import Game
from cxsearch.games.structures.resources import Resources
from cxsearch.problem.results import Extremum
from cxsearch.report.figure import COLOURS, canvas, encoded, picture_format, wrapped
from cxsearch.report.wording import subject_text, under
from cxsearch.text import visible

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_DRAWN = 500
"""Of the resources, and of the actions."""
_MOST_PANELS, _MOST_NAMED = 8, 16
_DASHES = ("-", "--", ":", "-.")


def can_draw(structure: object) -> bool:
    return isinstance(structure, Resources) and max(structure.size, sum(structure.shape)) <= MAX_DRAWN


def resource_picture(panels: Sequence[tuple[str, Resources]], format: str) -> bytes:
    if not all(can_draw(game) for _, game in panels):
        raise LimitError(f"a picture holds {MAX_DRAWN} resources and as many actions at most")
    with canvas(2.3 * len(panels)) as figure:
        for axes, (title, game) in zip(
            figure.subplots(len(panels), squeeze=False)[:, 0], panels, strict=True
        ):
            axes.set_title(wrapped(title, 110), fontsize=9, loc="left")
            _draw(axes, game)
        return encoded(figure, format)


def plot_game(game: Game, hide: str, path: PathLike) -> None:
    assert isinstance(game.structure, Resources)
    title = ", ".join(filter(None, [visible(game.labels.title), f"links {hide}"]))
    write_atomically(path, resource_picture([(title, game.structure)], picture_format(path)))


def witnesses_picture(results: Sequence[Extremum], format: str) -> bytes:
    panels = [
        (
            under(
                r.evaluator,
                f"{subject_text(r.question)} is {'unbounded' if r.unbounded else r.value}, links {r.hide}",
            ),
            game,
        )
        for r in results
        if isinstance(game := r.price.in_whole_numbers().structure if r.price else r.structure, Resources)
    ]
    return resource_picture(panels[:_MOST_PANELS], format)


def _draw(axes: "Axes", game: Resources) -> None:
    agents = [i for i, own in enumerate(game.actions) if any(own) or len(game.actions) <= _MOST_NAMED]
    slots = sum(game.shape[i] + 1 for i in agents) or 1
    tops, start = dict[tuple[int, int], float](), 1.0
    for i in agents:
        tops |= {(i, a): (start + a) / slots for a in range(game.shape[i])}
        name = f"Player {i + 1}" if len(agents) <= _MOST_NAMED // 2 else str(i + 1)
        axes.text(
            (start + (game.shape[i] - 1) / 2) / slots,
            1.17,
            name,
            ha="center",
            fontsize=min(9, 300 / len(agents)),
        )
        start += game.shape[i] + 1
    users = [[x for (i, a), x in tops.items() if r in game.actions[i][a]] for r in range(game.size)]
    # Each resource lies below the middle of its users, as far as even spacing allows.
    order = sorted(range(game.size), key=lambda r: sum(users[r]) / max(len(users[r]), 1))
    bottoms = {r: (k + 0.5) / game.size for k, r in enumerate(order)}
    named = max(game.size, len(tops) / 2) <= _MOST_NAMED
    for (i, a), x in tops.items():
        colour = COLOURS[a % len(COLOURS)]
        for r in game.actions[i][a]:
            axes.plot(
                [x, bottoms[r]], [1, 0], _DASHES[a % len(_DASHES)], color=colour, lw=1 if named else 0.3
            )
        box = {"boxstyle": "square,pad=0.25", "fc": "white", "ec": colour}
        axes.text(x, 1, str(a), ha="center", va="center", bbox=box, fontsize=9 if named else 3)
    largest = max(map(sum, game.values), default=1) or 1
    for r, x in bottoms.items():
        area = (30 + 370 * float(sum(game.values[r]) / largest)) * (1 if named else 0.1)
        axes.scatter([x], [0], area, "0.85", edgecolors="black", linewidths=0.6, zorder=3)
        if named:
            label = f"{wrapped(visible(game.name(r)), 14)}\n{wrapped(visible(_worth(game, r)), 18)}"
            axes.text(x, -0.17, label, ha="center", va="top", fontsize=8)
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.5, 1.35))
    axes.set_axis_off()


def _worth(game: Resources, r: int) -> str:
    """With several bases, a sum such as 2 + 3·k."""
    bases = game.rules.bases if len(game.rules.bases) > 1 else ["1"]
    factors = ("" if basis == "1" else f"·{basis}" if basis.isalnum() else f"·({basis})" for basis in bases)
    return " + ".join(f"{x}{factor}" for x, factor in zip(game.values[r], factors, strict=True) if x) or "0"
