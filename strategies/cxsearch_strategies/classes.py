"""Strategies for the classes of games."""

from collections.abc import Iterable
from math import prod

import numpy as np
from hypothesis import strategies as st

from cxsearch.games.classes.submodular import Submodular
from cxsearch.games.draws import uniform
from cxsearch.games.exact import Array, Number
from cxsearch.games.game import Game
from cxsearch.games.game_class import GameClass
from cxsearch.games.links import HideLike, parse_hide, parse_links, players_named
from cxsearch.games.shapes import Shape, ShapeLike
from cxsearch.games.space import FINEST, Space, parse_class, parse_epsilon
from cxsearch.games.structures.rules import RuleLike
from cxsearch.kernels.dispatch import warm_up
from cxsearch_strategies.sizes import shapes

Shapes = ShapeLike | st.SearchStrategy[Shape] | None
Epsilons = Number | st.SearchStrategy[Number | None] | None

# An example holds only a few thousand draws, so a larger game draws one seed for each table.
_MOST_DRAWS = 600
# A submodular W has a value for each set of actions, so by default their number is kept down.
_MOST_SET_ACTIONS = 8


def up_to(most: int) -> st.SearchStrategy[int]:
    """From 0 to `most`, the same for a seed whatever else the program has imported.

    Hypothesis also draws the literals of 100 or more that it finds in the loaded modules. None lies this far
    out.
    """
    far = 7**31
    return st.integers(0, most) if most < 100 else st.integers(far, far + most).map(lambda k: k - far)


@st.composite
def candidates(draw: st.DrawFn, space: Space) -> Game:
    """Games meant for one space, on a coarse grid that holds ε, so that ties and equalities are common."""
    unit = space.grid(draw(st.integers(1, FINEST)))
    reach = draw(st.sampled_from(space.reaches(unit)))

    def table(shape: Shape, most: int) -> Array:
        size = prod(shape)
        if space.profiles * (space.players + 1) <= _MOST_DRAWS:
            entries = draw(st.lists(up_to(most), min_size=size, max_size=size))
            return np.array(entries, object).reshape(shape)
        seed = draw(up_to(2**32))
        return uniform(np.random.default_rng(seed), shape, most if seed else 0)

    return space.sample(unit, reach, table)


def members(space: Space) -> st.SearchStrategy[Game]:
    """A built-in class constructs members, so there the filter drops nothing."""
    return candidates(space).filter(space.__contains__)


def games(
    *,
    shape: Shapes = None,
    epsilon: Epsilons = None,
    hide: HideLike = "1:2",
    game_class: str | GameClass = "general",
) -> st.SearchStrategy[Game]:
    """Games with max W = 1, in which each hidden player is `epsilon`-inconsequential to her observer.

    `shape` and `epsilon` may be strategies. By default small shapes are drawn, and ε is not bounded. Games
    shrink towards few players, few actions, coarse payoffs, and W = 1 everywhere.
    """
    return spaces(shape, epsilon, hide, game_class).flatmap(members)


def spaces(
    shape: Shapes, epsilon: Epsilons, hide: HideLike, game_class: str | GameClass
) -> st.SearchStrategy[Space]:
    parsed, hide = parse_class(game_class), parse_hide(hide)
    players = parsed.players_named or max(2, players_named(hide))
    if shape is None:
        parse_links(hide, players)
        shape = shapes(min_players=players, max_players=parsed.players_named or max(4, players))
        if isinstance(parsed, Submodular):
            shape = shape.filter(lambda counts: sum(counts) <= max(_MOST_SET_ACTIONS, 2 * players))
    elif not isinstance(shape, st.SearchStrategy):
        shape = st.just(Space.parse(parsed, shape, None, hide).shape)
    if not isinstance(epsilon, st.SearchStrategy):
        epsilon = st.just(parse_epsilon(epsilon))
    # Loading the kernels in the middle of a test would trip Hypothesis's deadline.
    warm_up()
    return st.builds(Space.parse, st.just(parsed), shape, epsilon, st.just(hide))


def potential_games(
    *, shape: Shapes = None, epsilon: Epsilons = None, hide: HideLike = "1:2"
) -> st.SearchStrategy[Game]:
    """Games with U_i = W + g_i(a_-i). The options and the shrinking are those of `games`."""
    return games(shape=shape, epsilon=epsilon, hide=hide, game_class="potential")


def identical_interest_games(
    *, shape: Shapes = None, epsilon: Epsilons = None, hide: HideLike = "1:2"
) -> st.SearchStrategy[Game]:
    """Games with U_i = W. The options and the shrinking are those of `games`."""
    return games(shape=shape, epsilon=epsilon, hide=hide, game_class="identical")


def marginal_games(
    *, shape: Shapes = None, epsilon: Epsilons = None, hide: HideLike = "1:2"
) -> st.SearchStrategy[Game]:
    """Games with U_i = W − W(0, a_-i). The options and the shrinking are those of `games`."""
    return games(shape=shape, epsilon=epsilon, hide=hide, game_class="marginal")


def weighted_potential_games(
    *, weights: Iterable[Number], shape: Shapes = None, epsilon: Epsilons = None, hide: HideLike = "1:2"
) -> st.SearchStrategy[Game]:
    """Games with U_i = w_i·W + g_i(a_-i), and one player for each weight. The rest is as in `games`."""
    game_class = f"weighted:{weights if isinstance(weights, str) else ','.join(map(str, weights))}"
    return games(shape=shape, epsilon=epsilon, hide=hide, game_class=game_class)


def ordinal_potential_games(
    *, shape: Shapes = None, epsilon: Epsilons = None, hide: HideLike = "1:2"
) -> st.SearchStrategy[Game]:
    """Games in which U_i and W order each of player i's lines alike. The rest is as in `games`."""
    return games(shape=shape, epsilon=epsilon, hide=hide, game_class="ordinal")


def resource_games(
    *,
    shape: Shapes = None,
    basis: RuleLike = None,
    utility: RuleLike = None,
    costs: bool = False,
    epsilon: Epsilons = None,
    hide: HideLike = "1:2",
) -> st.SearchStrategy[Game]:
    """Covering games; with a `basis`, any resource games; and with `costs`, congestion games.

    They shrink towards one resource that one agent always uses. The rest is as in `games`.
    """
    game_class = parse_class(
        "congestion" if costs else "covering" if basis is None else "resource", basis, utility
    )
    return games(shape=shape, epsilon=epsilon, hide=hide, game_class=game_class)
