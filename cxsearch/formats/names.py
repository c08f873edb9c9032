"""What players, actions and profiles are called wherever a game is shown."""

from cxsearch.games.game import Game
from cxsearch.games.shapes import Profile
from cxsearch.text import visible

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def indexed(letter: str, player: int) -> str:
    """`U₁` for the player counted 0."""
    return letter + str(player + 1).translate(_SUBSCRIPTS)


def player_name(game: Game, i: int) -> str:
    number = f"Player {i + 1}"
    label = visible(game.labels.players[i]) if game.labels.players else ""
    return number if label in ("", number, str(i + 1)) else f"{number} ({label})"


def action_label(game: Game, i: int, action: int) -> str:
    """Empty if there is none. Gambit's default labels 1, 2, ... would only be mistaken for action numbers."""
    if not game.labels.actions:
        return ""
    own = game.labels.actions[i]
    return "" if all(name == str(k + 1) for k, name in enumerate(own)) else visible(own[action])


def action_name(game: Game, i: int, action: int) -> str:
    label = action_label(game, i, action)
    return str(action) if label in ("", str(action)) else f"{action}: {label}"


def profile_text(profile: Profile, free: int | None = None) -> str:
    """`(0, 1, 0)`, or the line `(·, 1, 0)` of the player `free`."""
    return f"({', '.join('·' if i == free else str(a) for i, a in enumerate(profile))})"


def profile_name(game: Game, profile: Profile) -> str:
    """The profile, followed by its labels if it has any."""
    labels = [action_label(game, i, a) for i, a in enumerate(profile)]
    if not any(labels):
        return profile_text(profile)
    named = (label or str(a) for label, a in zip(labels, profile, strict=True))
    return f"{profile_text(profile)} “{', '.join(named)}”"
