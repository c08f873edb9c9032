"""Exact numbers and arrays of them.

An exact array is int64 while every entry is below `NARROW`, and otherwise holds Python numbers. The bound
leaves room for the longest sum that a kernel forms, so int64 arithmetic never wraps.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from math import gcd, isfinite, lcm
from numbers import Rational, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cxsearch.errors import InputError, LimitError, brief

Array = NDArray[Any]
Mask = NDArray[np.bool_]
Number = int | float | str | Fraction | Decimal

MAX_DIGITS = 1_000
NARROW = 2**56
_TOO_LONG = 10**MAX_DIGITS
# Past this a common denominator makes every entry long, and separate fractions are cheaper.
_MAX_COMMON_DENOMINATOR = 2**512
_RATIO = re.compile(r"(-?[0-9]{1,99})(?:/([1-9][0-9]{0,99}))?")
_PLAIN_DECIMAL = re.compile(r"-?[0-9]{1,99}\.[0-9]{1,99}")
_DECIMAL = re.compile(r"[-+]?(?=\.?[0-9])([0-9]*)\.?([0-9]*)(?:[eE]([-+]?[0-9]+))?")


def rational(value: object, what: str = "number") -> Fraction:
    """The exact value of a number or its text. A float means the decimal that it prints as."""
    if isinstance(value, Rational) and not isinstance(value, bool):
        number = Fraction(int(value.numerator), int(value.denominator))
    elif isinstance(value, str | float | np.floating | Decimal):
        top, slash, bottom = _printed(value).replace("−", "-").partition("/")
        number = _decimal(top, value, what)
        if slash:
            if not (divisor := _decimal(bottom, value, what)):
                raise InputError(f"{what} {brief(value)} divides by zero")
            number /= divisor
    else:
        raise InputError(f"{what} {brief(value)} is not a number")
    if max(abs(number.numerator), number.denominator) >= _TOO_LONG:
        digits = int(max(number.numerator.bit_length(), number.denominator.bit_length()) * 0.30103) + 1
        raise LimitError(f"{what} has about {digits:,} digits; the limit is {MAX_DIGITS:,} digits")
    return number


def rationals(text: str, what: str) -> tuple[Fraction, ...]:
    """Numbers with commas or semicolons between them."""
    return tuple(rational(word, what) for word in re.split("[,;]", text)) if text.strip() else ()


def _printed(value: object) -> str:
    """A float's shortest decimal in its own precision. Unlike `str`, it ignores NumPy's print options."""
    # A long double that holds a double was made from it, and its further digits mean nothing.
    if isinstance(value, float) or (isinstance(value, np.longdouble) and float(value) == value):
        return repr(float(value))
    return np.format_float_scientific(value) if isinstance(value, np.floating) else str(value)


def _decimal(text: str, value: object, what: str) -> Fraction:
    if not (match := _DECIMAL.fullmatch(text.strip())):
        raise InputError(f"{what} {brief(value)} is not a finite number; write it like 3, 0.1, 1/10 or 1e-1")
    whole, part, exponent = match.groups("0")
    if len(whole + part) > MAX_DIGITS + 1 or len(exponent) > 20 or abs(int(exponent)) > 2 * MAX_DIGITS:
        raise LimitError(f"{what} {brief(value)} is too long; the limit is {MAX_DIGITS:,} digits")
    digits, shift = int(whole + part) * (-1 if match[0][0] == "-" else 1), int(exponent) - len(part)
    return Fraction(digits * 10**shift) if shift >= 0 else Fraction(digits, 10**-shift)


def text(value: Fraction | None) -> str | None:
    """A rational as JSON holds it; undefined stays `None`."""
    return None if value is None else str(value)


def scalar(entry: Any) -> Fraction:
    """An entry of an exact array. A NumPy integer inside a Fraction would wrap, so it leaves here."""
    return Fraction(int(entry) if isinstance(entry, np.integer) else entry)


def magnitude(array: Array) -> Fraction:
    return max(scalar(array.max()), -scalar(array.min()))


def narrow(array: Array) -> Array:
    """The same values as an exact array."""
    if array.dtype == object:
        small = all(x.denominator == 1 and -NARROW < x < NARROW for x in array.flat)
    else:
        small = not array.size or (int(array.min()) > -NARROW and int(array.max()) < NARROW)
    return array.astype(np.int64 if small else object, order="C", copy=False)


def roomy(array: Array, factor: int) -> Array:
    """The same values, in a type that can hold `factor` times any of them."""
    if array.dtype != object and (magnitude(array) or 1) * factor >= NARROW:
        return array.astype(object)
    return array


def times(array: Array, factor: int) -> Array:
    return array if factor == 1 else roomy(array, abs(factor)) * factor


def as_array(values: Any, what: str) -> Array:
    """Nested lists or an array as an array of the given entries, none of them converted yet."""
    if hasattr(values, "__array__"):
        return np.asarray(values)
    try:
        array = np.array(values, dtype=object)
    except ValueError:
        raise InputError(f"{what}: the table is ragged; its rows differ in length") from None
    rows = [values]
    for depth in range(array.ndim):
        if depth:
            rows = list(chain.from_iterable(rows))
        if not set(map(type, rows)) <= {list, tuple}:
            _keep_precision(array, values)
            break
    return array


def _keep_precision(array: Array, values: Any) -> None:
    """Put back the entries of inner arrays that NumPy widened: a float32 0.1 became 0.10000000149011612."""
    if isinstance(values, Table):
        return
    if hasattr(values, "__array__"):
        own = np.asarray(values)
        if own.dtype.kind == "f" and own.itemsize < 8 and own.shape == array.shape:
            array[...] = np.fromiter(own.flat, object, own.size).reshape(own.shape)
    elif array.ndim > 1:
        for row, given in zip(array, values, strict=True):
            _keep_precision(row, given)


def over_denominator(array: Array, what: str) -> tuple[Array, int]:
    """A fresh exact array and a denominator, whose quotient is `array`."""
    if array.dtype.kind in "iub":
        return narrow(array.copy()), 1
    if array.dtype == np.float64 and (short := _short_decimals(array)):
        return short
    keeps_type = array.dtype.kind == "f" and array.dtype != np.float64
    entries = list(array.ravel()) if keeps_type else array.ravel().tolist()
    types = set(map(type, entries))
    if types & {list, tuple, np.ndarray}:
        raise InputError(f"{what}: the table is ragged; its rows differ in length")
    if types == {int}:
        rational(max(max(entries), -min(entries)), f"{what}: entry")
        return narrow(array.copy()), 1
    for stray in types:
        if not issubclass(stray, Real | Decimal | str):
            raise InputError(
                f"{what}: entry {brief(next(x for x in entries if type(x) is stray))} is not a number"
            )
    # Equal numbers of different types can mean different things: 1 and True, 1e23 and its binary value.
    keys = entries if len(types) == 1 else [(type(x), x) for x in entries]
    ratios = {key: _ratio(x, what) for key, x in dict(zip(keys, entries, strict=True)).items()}
    denominator = 1
    for bottom in {bottom for _, bottom in ratios.values()}:
        if (denominator := lcm(denominator, bottom)) > _MAX_COMMON_DENOMINATOR:
            values = {key: Fraction(*ratio) for key, ratio in ratios.items()}
            return np.fromiter(map(values.__getitem__, keys), object).reshape(array.shape), 1
    tops = {key: top * (denominator // bottom) for key, (top, bottom) in ratios.items()}
    dtype = np.int64 if max(map(abs, tops.values())) < NARROW else object
    return np.fromiter(map(tops.__getitem__, keys), dtype).reshape(array.shape), denominator


def _ratio(entry: object, what: str) -> tuple[int, int]:
    """A numerator and a denominator. Tables are long, so their usual spellings take a short way."""
    if type(entry) is float and isfinite(entry):
        return Decimal(repr(entry)).as_integer_ratio()
    if isinstance(entry, str) and _PLAIN_DECIMAL.fullmatch(entry):
        return Decimal(entry).as_integer_ratio()
    if type(entry) is str and (match := _RATIO.fullmatch(entry)):
        return int(match[1]), int(match[2] or 1)
    if type(entry) is not Fraction or max(abs(entry.numerator), entry.denominator) >= _TOO_LONG:
        entry = rational(entry, f"{what}: entry")
    return int(entry.numerator), int(entry.denominator)


def _short_decimals(array: Array) -> tuple[Array, int] | None:
    # A decimal of at most 15 digits is the only one that rounds to its double, so a match is exact.
    largest = float(np.abs(array).max())
    for places in range(16):
        if not largest * 10**places < 10**15:
            break
        tops = np.rint(array * 10**places)
        if (tops / 10**places == array).all():
            return tops.astype(np.int64), 10**places
    return None


@dataclass(frozen=True, eq=False)
class Table:
    """Exact values by profile: `table[0, 1, 0]` is a Fraction."""

    numerators: Array
    unit: Fraction

    @property
    def shape(self) -> tuple[int, ...]:
        return self.numerators.shape

    def __getitem__(self, index: Any) -> Any:
        entry = self.numerators[index]
        return Table(entry, self.unit) if isinstance(entry, np.ndarray) else scalar(entry) / self.unit

    def __len__(self) -> int:
        return len(self.numerators)

    def __iter__(self) -> Iterator[Any]:
        return (self[k] for k in range(len(self)))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return self._map(Fraction).astype(dtype or object)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Table):
            return NotImplemented
        ratio = self.unit / other.unit
        return np.array_equal(
            times(self.numerators, ratio.denominator), times(other.numerators, ratio.numerator)
        )

    def __repr__(self) -> str:
        return f"Table({np.array2string(self.numerators, separator=', ')} / {self.unit})"

    def max(self) -> Fraction:
        return scalar(self.numerators.max()) / self.unit

    def min(self) -> Fraction:
        return scalar(self.numerators.min()) / self.unit

    def spread(self, axis: int) -> Fraction:
        """The most by which two entries on a line along the axis differ."""
        return scalar(np.ptp(self.numerators, axis, keepdims=True).max()) / self.unit

    def tolist(self) -> Any:
        """Nested lists of Fractions."""
        return self._map(Fraction).tolist()

    def strings(self) -> Any:
        """Nested lists of texts such as `"4/5"`."""
        return self._map(_spelled).tolist()

    def _map(self, convert: Callable[[int, int], object]) -> Array:
        entries, (bottom, top) = self.numerators.ravel().tolist(), self.unit.as_integer_ratio()
        if self.numerators.dtype == object:
            # Hashing a Fraction costs more than converting it again.
            converted = (convert(x.numerator * top, x.denominator * bottom) for x in entries)
            return np.fromiter(converted, object, len(entries)).reshape(self.shape)
        once = {x: convert(x * top, bottom) for x in set(entries)}
        return np.fromiter(map(once.__getitem__, entries), object, len(entries)).reshape(self.shape)


def _spelled(top: int, bottom: int) -> str:
    divisor = gcd(top, bottom)
    return str(top // divisor) if divisor == bottom else f"{top // divisor}/{bottom // divisor}"


def table_of(fractions: Array) -> Table:
    """Computed Fractions as a table. Unlike input, they may have any number of digits."""
    unit = lcm(*{x.denominator for x in fractions.flat})
    tops = np.array([x.numerator * (unit // x.denominator) for x in fractions.flat], object)
    return Table(narrow(tops.reshape(fractions.shape)), Fraction(unit))


def common(tables: Sequence[Table]) -> tuple[list[Array], int]:
    """The numerators of several tables over one unit."""
    unit = lcm(*(table.unit.numerator for table in tables))
    return [times(table.numerators, int(unit / table.unit)) for table in tables], unit
