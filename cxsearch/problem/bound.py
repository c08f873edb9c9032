"""Bounds on an objective."""

from fractions import Fraction
from math import inf
from typing import NamedTuple


class Bound(NamedTuple):
    """The values below `value`, and `value` too if inclusive. Bounds order by what they cover."""

    value: Fraction | float
    inclusive: bool = False

    def covers(self, q: Fraction) -> bool:
        return q <= self.value if self.inclusive else q < self.value

    @property
    def finite(self) -> Fraction | None:
        return self.value if isinstance(self.value, Fraction) else None


NOTHING, ANYTHING = Bound(-inf), Bound(inf)
