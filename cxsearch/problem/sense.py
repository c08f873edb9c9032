"""Whether a least or a greatest value is sought.

Searches and proofs only ever minimise: to maximise a number, they minimise its negative. The sign is put back
where a value is shown or saved.
"""

from enum import Enum
from fractions import Fraction
from typing import TypeVar

N = TypeVar("N", Fraction, None, Fraction | None)


class Sense(Enum):
    """With the words and the JSON keys that go with it."""

    LEAST = 1, "minimize", "lower_bound", "infimum", "at least", "above"
    GREATEST = -1, "maximize", "upper_bound", "supremum", "at most", "below"

    def __init__(self, sign: int, command: str, bound: str, extremum: str, within: str, beyond: str) -> None:
        self.sign, self.command, self.bound, self.extremum = sign, command, bound, extremum
        self.within, self.strictly_within = within, beyond

    def signed(self, value: N) -> N:
        """From the user's value to the one that is minimised, or back."""
        return None if value is None else value * self.sign

    @property
    def opposite(self) -> "Sense":
        return Sense.GREATEST if self is Sense.LEAST else Sense.LEAST

    def order(self, strict: bool) -> str:
        """The comparison of a value with its bound."""
        return (">" if self is Sense.LEAST else "<") + "=" * (not strict)
