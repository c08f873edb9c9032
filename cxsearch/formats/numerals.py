"""Tables of numbers as files spell them."""

import re
from contextlib import suppress

import numpy as np

from cxsearch.games.exact import Array

_NOT_DECIMAL = re.compile(r"[^-+.0-9e ]")
_FAR_EXPONENT = re.compile(r"e[-+]?[0-9]{3}")


def compact(entries: Array) -> Array:
    """The same numbers as doubles if that loses nothing, which `Game` reads many times faster than text.

    A decimal of at most 15 digits is what its double prints as. `Game` reads or refuses all else.
    """
    flat = entries.ravel().tolist()
    types = set(map(type, flat))
    if str in types and types <= {str, int}:
        words = list(map(str, flat))
        text = " ".join(words).lower()
        if not _NOT_DECIMAL.search(text) and not _FAR_EXPONENT.search(text) and max(map(len, words)) <= 15:
            with suppress(ValueError):
                return np.array(words, np.float64).reshape(entries.shape)
    return entries
