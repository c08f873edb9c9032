"""Tables of numbers as files spell them."""

import re
from contextlib import suppress

import numpy as np

from cxsearch.games.exact import Array
from cxsearch.games.rounding import Numeral

_NOT_DECIMAL = re.compile(r"[^-+.0-9e ]")
_FAR_EXPONENT = re.compile(r"e[-+]?[0-9]{3}")
_BARE_DECIMAL = re.compile(r"[-+]?(?=[0-9]*[.eE])[0-9]*\.?[0-9]*(?:[eE][-+]?[0-9]+)?")
_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)


def has_digits(data: bytes, count: int) -> bool:
    """Whether some number in a file has so many digits, on both sides of its point together."""
    return b"0" * count in data.translate(_DIGITS_AS_ZEROS, b".")


def bare(words: list[str]) -> list[str]:
    """The words of a format without quoted numbers, with each decimal marked as a possible double."""
    return [Numeral(word) if "/" not in word and _BARE_DECIMAL.fullmatch(word) else word for word in words]


def compact(entries: Array) -> Array:
    """The same numbers as doubles if that loses nothing, which `Game` reads many times faster than text.

    A decimal of at most 15 digits is what its double prints as. `Game` reads or refuses all else.
    """
    flat = entries.ravel().tolist()
    types = set(map(type, flat))
    if types - {int} and types <= {str, Numeral, int}:
        words = list(map(str, flat))
        text = " ".join(words).lower()
        if not _NOT_DECIMAL.search(text) and not _FAR_EXPONENT.search(text) and max(map(len, words)) <= 15:
            with suppress(ValueError):
                return np.array(words, np.float64).reshape(entries.shape)
    return entries
