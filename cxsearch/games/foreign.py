"""The games of other libraries, read through their own methods, so that none of them is imported."""

from collections.abc import Callable
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from cxsearch.errors import InputError
from cxsearch.games.shapes import check_size


class Foreign(NamedTuple):
    utilities: Any
    title: str = ""
    players: tuple[str, ...] = ()
    actions: tuple[tuple[str, ...], ...] = ()


def _gambit(game: Any) -> Foreign:
    """From version 17 on, players and strategies are their labels, and no longer objects."""
    if hasattr(game, "get_strategies"):
        own = [(player, tuple(game.get_strategies(player))) for player in game.players]
    else:
        own = [(player.label, tuple(x.label for x in player.strategies)) for player in game.players]
    players, actions = zip(*own, strict=True)
    check_size(tuple(map(len, actions)))
    return Foreign(game.to_arrays(), game.title, players, actions)


def _nashpy(game: Any) -> Foreign:
    return Foreign(list(game.payoff_matrices))


def _quantecon(game: Any) -> Foreign:
    """Its `payoff_arrays` would not do: there each player's own action comes first."""
    return Foreign(np.moveaxis(game.payoff_profile_array, -1, 0))


def _open_spiel(game: Any) -> Foreign:
    start, players = game.new_initial_state(), range(game.num_players())
    if not (start.is_simultaneous_node() and game.max_game_length() == 1):
        raise InputError(
            f"the OpenSpiel game {game} is not one simultaneous move; convert it with "
            "pyspiel.extensive_to_tensor_game"
        )
    legal = [start.legal_actions(i) for i in players]
    check_size(shape := tuple(map(len, legal)))

    def returns(profile: tuple[int, ...]) -> Any:
        (state := start.clone()).apply_actions(list(profile))
        if not state.is_terminal():
            raise InputError(f"the OpenSpiel game {game} goes on after its first move")
        return state.returns()

    utilities = np.array(list(map(returns, product(*legal)))).T.reshape(-1, *shape)
    actions = tuple(tuple(start.action_to_string(i, a) for a in legal[i]) for i in players)
    return Foreign(utilities, game.get_type().long_name, (), actions)


# By the package and the name of the class.
_READERS: dict[tuple[str, str], Callable[[Any], Foreign]] = {
    ("pygambit", "Game"): _gambit,
    ("nashpy", "Game"): _nashpy,
    ("quantecon", "NormalFormGame"): _quantecon,
    ("pyspiel", "Game"): _open_spiel,
}


def reader(game: object) -> Callable[[Any], Foreign] | None:
    names = ((kind.__module__.partition(".")[0], kind.__name__) for kind in type(game).__mro__)
    return next((_READERS[name] for name in names if name in _READERS), None)
