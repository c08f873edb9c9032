"""Tables of numbers as files spell them."""

import re
from contextlib import suppress

import numpy as np

from cxsearch.exact import Array

_NOT_PLAIN = re.compile(r"[^-+.0-9]")


def compact(entries: Array) -> Array:
    """The same numbers as doubles if that loses nothing, which `Game` reads many times faster than text.

    A decimal of at most 15 digits is what its double prints as. `Game` reads or refuses all else.
    """
    flat = entries.ravel().tolist()
    types = set(map(type, flat))
    if str in types and types <= {str, int}:
        words = list(map(str, flat))
        if max(map(len, words)) <= 15 and not _NOT_PLAIN.search("".join(words)):
            with suppress(ValueError):
                return np.array(words, np.float64).reshape(entries.shape)
    return entries
