"""Removing the noise that arithmetic in doubles leaves in a game's tables.

Noise breaks ties and potentials, and so changes exact answers. Only a number with a double's 16 or 17 digits
is suspected. It moves only on evidence that chance would hardly give, so random doubles stay as they are:

1. it is all but a short decimal, a simple fraction or 0;
2. it all but ties with another number of the game;
3. the game all but has a potential, or a constant sum.
"""

import sys
import warnings
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import chain
from math import frexp, lcm, nan
from typing import Any

import numpy as np

from cxsearch.errors import InputError
from cxsearch.games import exact, identities, simple_numbers
from cxsearch.games.exact import Array, Table

# Noise is at most this share of the largest number: a thousand units in its last place.
_NOISE = 2.0**-42
# However large its neighbours, a number keeps ten digits.
_OWN_NOISE = 2.0**-34
# No number above this is taken for 0, whatever penalty stands beside it.
_ZERO_NOISE = 1e-9


class RoundingWarning(UserWarning):
    """Rounding noise was removed from the numbers given."""


class Numeral(str):
    """A decimal that stands bare in a file, and so may be a printed double. Other text is always exact."""

    __slots__ = ()


def announce(note: str) -> None:
    """Warn at the user's own line, since Python shows a warning only once for each line."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("cxsearch."):
        frame, level = frame.f_back, level + 1
    warnings.warn(f"{note}; keep_digits=True keeps them as they are", RoundingWarning, level)


def exact_tables(
    given: Mapping[str, Array], keep_digits: bool = False
) -> tuple[dict[str, Array], int, str | None]:
    """Exact arrays, their one denominator, and a note if noise was removed.

    Potentials and sums are looked at if there are `utilities`.
    """
    read = [exact.over_denominator(array, what) for what, array in given.items()]
    tops, unit = exact.common([Table(top, Fraction(bottom)) for top, bottom in read])
    written = dict(zip(given, tops, strict=True))
    if keep_digits or not any(_may_be_noisy(a, *r) for a, r in zip(given.values(), read, strict=True)):
        return written, unit, None
    numbers = _Numbers(given, written, unit)
    if not numbers.long.any():
        return written, unit, None
    with np.errstate(all="ignore"):
        numbers.simplify()
        numbers.join_ties()
        restored = numbers.restore_identities() if "utilities" in given else None
    if not (note := numbers.note(restored)):
        return written, unit, None
    pool, unit = exact.over_denominator(numbers.fractions(), "the game")
    return {what: pool[places] for what, places in numbers.places.items()}, unit, note


def without_noise(
    given: Mapping[str, Any], keep_digits: bool = False
) -> tuple[dict[str, Any], tuple[str, ...]]:
    """The same nested lists and mappings, with each one's doubles exact; and the notes on noise."""

    def walk(x: Any, change: Callable[[Any], Any]) -> Any:
        if isinstance(x, Mapping):
            return {key: walk(part, change) for key, part in x.items()}
        if isinstance(x, list | tuple) or (isinstance(x, np.ndarray) and x.ndim):
            return [walk(part, change) for part in x]
        return change(x) if isinstance(x, float | Numeral) else x

    cleaned, notes = dict(given), list[str]()
    for what, nested in given.items():
        doubles: list[Any] = []
        walk(nested, doubles.append)
        if doubles:
            tables, unit, note = exact_tables({what: np.fromiter(doubles, object)}, keep_digits)
            numbers = (exact.scalar(x) / unit for x in tables[what])
            cleaned[what] = walk(nested, partial(lambda numbers, _: next(numbers), numbers))
            notes += filter(None, [note])
    for note in notes:
        announce(note)
    return cleaned, tuple(notes)


def _may_be_noisy(array: Array, tops: Array, denominator: int) -> bool:
    """False at little cost for the usual tables, of integers, text or short decimals."""
    if array.dtype.kind not in "fO":
        return False
    if tops.dtype != object:
        grid = next((10**k for k in range(16) if 10**k % denominator == 0), None)
        if grid and exact.magnitude(tops) * grid < 10**15 * denominator:
            return False
    if array.dtype != object:
        return array.itemsize >= 8
    return any(issubclass(kind, float | np.longdouble | Numeral) for kind in set(map(type, array.flat)))


def _double(entry: object) -> tuple[float, bool]:
    """The double that an entry is, else NaN; and whether it has 16 or 17 digits."""
    if type(entry) is Numeral:
        x, digits = float(entry), _digits(entry)
        # Programs print a double in its shortest form, or to a fixed 16 or 17 digits.
        if entry != repr(x) and (
            not 0 < len(digits) <= 17 or digits not in map(_digits, (repr(x), f"{x:.{len(digits) - 1}e}"))
        ):
            return nan, False
        long = len(digits) > 15
    elif isinstance(entry, float) or (type(entry) is np.longdouble and float(entry) == entry):
        x = float(entry)
        long = float(f"{x:.15g}") != x
    else:
        return nan, False
    # The 16th digit may be a zero that is not printed, but a cancellation's few bits still show it.
    return x, long or (1e-30 < abs(x) < _ZERO_NOISE and (frexp(x)[0] * 2**24).is_integer())


def _digits(decimal: str) -> str:
    return decimal.lower().partition("e")[0].replace(".", "").lstrip("+-").strip("0")


class _Numbers:
    """The distinct numbers of some tables, while they are mended."""

    def __init__(self, given: Mapping[str, Array], written: Mapping[str, Array], unit: int) -> None:
        flat = np.concatenate([top.ravel() for top in written.values()])
        if all(array.dtype == np.float64 for array in given.values()):
            entries = np.concatenate([array.ravel() for array in given.values()])
            _, first, places = np.unique(entries, return_index=True, return_inverse=True)
            distinct = entries[first].tolist()
        else:
            listed = list(chain.from_iterable(array.flat for array in given.values()))
            # The same digits are exact as text, and suspect as a double.
            seen: dict[object, int] = {}
            firsts = [seen.setdefault((type(x), x), k) for k, x in enumerate(listed)]
            first, places = np.unique(firsts, return_inverse=True)
            distinct = [listed[k] for k in first.tolist()]
        parts = np.split(places, np.cumsum([array.size for array in given.values()])[:-1])
        self.places = {what: part.reshape(given[what].shape) for what, part in zip(given, parts, strict=True)}
        """Each table, as indices of the distinct numbers."""
        self.entries, self.tops, self.unit = distinct, flat[first], unit
        doubles, long = zip(*map(_double, distinct), strict=True)
        self.floats = np.array(doubles)
        # A whole number that a double holds exactly is no rounded one.
        whole = (self.floats == np.rint(self.floats)) & (abs(self.floats) <= 2**53)
        self.is_double, self.long = ~np.isnan(self.floats), np.array(long) & ~whole
        limit = 10**300 * unit
        self.floats[~self.is_double] = [
            max(-limit, min(top, limit)) / unit for top in self.tops[~self.is_double].tolist()
        ]
        self.loose = self.long.copy()
        """The suspects that no step has settled yet."""
        self.same = np.arange(len(distinct))
        """The number that each was found to tie with."""
        self.mended: dict[int, Fraction] = {}
        self.noise = _NOISE * float(abs(self.floats).max())

    def written(self, k: int) -> Fraction:
        return exact.scalar(self.tops[k]) / self.unit

    def value(self, k: int) -> Fraction:
        return self.mended[k] if k in self.mended else self.written(k)

    def fractions(self) -> Array:
        return np.fromiter(map(self.value, range(len(self.tops))), object)

    def _settle(self, k: int, value: Fraction) -> None:
        self.mended[k], self.floats[k], self.loose[k] = value, float(value), False

    def _tolerance(self, x: Array) -> Array:
        return np.minimum(self.noise, _OWN_NOISE * abs(x))

    def _room(self, x: Array, tolerance: Array | float) -> Array:
        """The distance to the nearest number that differs by more than noise."""
        ordered = np.concatenate([[-np.inf], np.sort(self.floats), [np.inf]])
        below = ordered[np.searchsorted(ordered, x - tolerance) - 1]
        above = ordered[np.minimum(np.searchsorted(ordered, x + tolerance, "right"), len(ordered) - 1)]
        return np.asarray(np.minimum(x - below, above - x))

    def simplify(self) -> None:
        size = abs(self.floats)
        tiny = self.long & (size <= min(self.noise, _ZERO_NOISE))
        at = np.flatnonzero(self.long & ~tiny)
        x, tolerance = self.floats[at], self._tolerance(self.floats[at])
        simple = simple_numbers.recognised(x, tolerance, self._room(x, tolerance))
        for k, value in simple.items():
            self._settle(int(at[k]), value)
        self._complete_fractions(lcm(*{value.denominator for value in simple.values()}))
        self._narrow_singles()
        if tiny.any() and size[size > size[tiny].max()].min() > 2**20 * size[tiny].max():
            # What a cancellation leaves has few bits. A product of it has many, like a truly tiny number.
            residue = self.floats == self.floats.astype(np.float32)
            alone = not (self.loose & ~tiny).any() and size[tiny].min() > 2**-22 * self.noise
            for k in np.flatnonzero(tiny & (residue | alone)).tolist():
                self._settle(k, Fraction(0))

    def _complete_fractions(self, denominator: int) -> None:
        """Where noise is evident, some doubles print with 15 digits only because the 16th is a zero."""
        if not self.mended or denominator > 10**9:
            return
        seen = max(abs(value - self.written(k)) for k, value in self.mended.items())
        slack = 2 * max(float(seen), 2**-52 * abs(self.floats).max())
        tops = np.rint(self.floats * denominator)
        near = abs(tops / denominator - self.floats) <= np.minimum(slack, 2**-44 * abs(self.floats))
        for k in np.flatnonzero(self.is_double & ~self.long & near & (abs(tops) < 10**11)).tolist():
            self._settle(k, Fraction(int(tops[k]), denominator))

    def _narrow_singles(self) -> None:
        """A float32 that was widened on its way here, as 0.1 is to 0.10000000149011612."""
        singles = self.floats.astype(np.float32)
        at = np.flatnonzero(self.loose & (singles == self.floats) & (abs(self.floats) > self.noise)).tolist()
        if all(np.float32(f"{self.floats[k]:.5g}") == singles[k] for k in at):
            for k in at:
                self._settle(k, exact.rational(singles[k]))

    def join_ties(self) -> None:
        order = np.argsort(self.floats, kind="stable")
        x, loose = self.floats[order], self.loose[order]
        gaps, tolerance, suspect = np.diff(x), self._tolerance(x[1:]), loose[1:] | loose[:-1]
        near = gaps <= tolerance
        edges = np.flatnonzero(np.diff(near, prepend=False, append=False)).reshape(-1, 2)
        # Numbers that are merely dense have many gaps just above the noise, or form runs wider than it.
        above = ~near & suspect & (gaps <= 2**12 * tolerance)
        wide = x[edges[:, 1]] - x[edges[:, 0]] > tolerance[edges[:, 0]]
        if (near & suspect).sum() <= 4 * above.sum() or wide.any():
            return
        for start, end in edges.tolist():
            run = order[start : end + 1].tolist()
            fixed = [k for k in run if not self.loose[k]] or [run[len(run) // 2]]
            for k in set(run) - set(fixed):
                kept = fixed[abs(self.floats[fixed] - self.floats[k]).argmin()]
                self.mended[k] = self.value(kept)
                # From here on they are one number, and move together.
                self.same[k] = kept

    def restore_identities(self) -> str | None:
        """Make true what the game all but satisfies, and name it."""
        u = self.same[self.places["utilities"]]
        w = self.same[self.places["welfare"]] if "welfare" in self.places else None
        names = ["potential", "sum"] if w is None else ["welfare", "potential", "sum"]
        # This test is quick, but any large entry blurs it. The exact one follows.
        if not (near := [name for name in names if identities.holds(name, self.floats, u, w, self.noise)]):
            return None
        values, unit = exact.over_denominator(self.fractions(), "the game")
        values = exact.roomy(values, 4 * len(u) + 4)
        noise = Fraction(_NOISE * float(abs(self.floats[self.long]).max())) * unit
        near = [name for name in near if identities.holds(name, values, u, w, noise)]
        if not (missed := [name for name in near if not identities.holds(name, values, u, w)]):
            return None
        moves = identities.corrections(near, values, u, w, noise, self.loose)
        if moves is None or any(
            abs(move) > min(noise, abs(exact.scalar(values[k])) / 2**20) for k, move in moves.items()
        ):
            raise InputError(
                f"the game misses having {identities.NAMES[missed[0]]} only by what looks like rounding in "
                "doubles, which could not be undone. Give the numbers as integers or fractions; or take "
                "their digits as they are, and the game without it, with --keep-digits (in Python, "
                "keep_digits=True)"
            )
        for k in np.flatnonzero(np.isin(self.same, list(moves))).tolist():
            self.mended[k] = (exact.scalar(values[k]) + moves[int(self.same[k])]) / unit
        return identities.NAMES[missed[0]]

    def note(self, restored: str | None) -> str | None:
        moves = {k: abs(value - self.written(k)) for k, value in self.mended.items()}
        if not (moved := [k for k, move in moves.items() if move]):
            return None
        count = sum(int(np.isin(places, moved).sum()) for places in self.places.values())
        k = max(moved, key=moves.__getitem__)
        entry, move = self.entries[k], Decimal(moves[k].numerator) / moves[k].denominator
        was = entry if isinstance(entry, str) else repr(float(entry))
        to = f" to {self.mended[k]}" if len(str(self.mended[k])) < 16 else ""
        purpose = f", to restore {restored}" if restored else ""
        return (
            f"floating-point rounding noise was removed from {count:,} of the numbers{purpose} "
            f"({was} moved most, by {move:.0e}{to})"
        )
