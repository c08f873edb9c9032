"""The changes to a game that a class, an evaluator, a concept or a term cannot notice.

Each of those declares its own, and has none by default. A lemma may make a change only if every part of the
question is invariant under it.
"""

from enum import Flag, auto


class Invariance(Flag):
    NONE = 0
    LATER_ACTIONS = auto()
    """Renumbering a player's actions, with action 0 left in place."""
    FIRST_ACTION = auto()
    """Renumbering that moves action 0 as well."""
    PLAYERS = auto()
    """Two players with equally many actions trading places."""
    SHIFTS = auto()
    """Adding to U_i a table that does not depend on player i's own action."""
    COPIES = auto()
    """Copying an action of a player who is not hidden, or adding a player whose actions affect nobody."""

    ACTIONS = LATER_ACTIONS | FIRST_ACTION
    LABELS = ACTIONS | PLAYERS
    ALL = LABELS | SHIFTS | COPIES
