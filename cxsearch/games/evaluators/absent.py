"""The observer who takes the agents that she cannot see to use nothing."""

from dataclasses import dataclass

from cxsearch.errors import InputError
from cxsearch.games.evaluators.single import Single
from cxsearch.games.invariance import Invariance


@dataclass(frozen=True)
class Absent(Single):
    """Her proxies are in no table. They come from the game's structure."""

    invariance = Invariance.LABELS | Invariance.COPIES


ABSENT = Absent("absent")


def no_structure(what: str) -> InputError:
    return InputError(
        f"the evaluator absent needs resources or a submodular W, and {what} has only tables; "
        "assume:0 takes a hidden player to play action 0"
    )
