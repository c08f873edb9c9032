"""MATLAB's .mat, with the matrices `A` and `B`, or the arrays `utilities`, `welfare` or both."""

from typing import IO, Any

import numpy as np

from cxsearch.errors import InputError
from cxsearch.games.exact import Array
from cxsearch.games.game import Game
from cxsearch.games.shapes import check_size

_NAMES = ("a", "b", "utilities", "welfare")
_NOT_NUMBERS = ("cell", "char", "function", "object", "opaque", "struct")


def read(file: IO[bytes], keep_digits: bool = False) -> Game:
    arrays = _arrays(file)
    utilities: Any = arrays.get("utilities")
    welfare = arrays.get("welfare")
    if {"a", "b"} <= arrays.keys():
        if utilities is not None:
            raise InputError("it has both A and B, and utilities; keep the one that is the game")
        if (a := arrays["a"]).shape != (b := arrays["b"]).shape or a.ndim != 2:
            raise InputError(f"A has the size {a.shape} and B {b.shape}; in both, Player 1 picks the row")
        utilities = [a, b]
    elif utilities is not None:
        # MATLAB drops trailing axes of length 1, and has no array with fewer than two axes.
        utilities = _with_axes(utilities, len(utilities) + 1)
        welfare = None if welfare is None else _with_axes(welfare, len(utilities))
    elif welfare is None or {"a", "b"} & arrays.keys():
        raise InputError("save the matrices A and B, or the arrays utilities, welfare or both")
    return Game(utilities, welfare, keep_digits=keep_digits)


def _with_axes(array: Array, axes: int) -> Array:
    if axes == 1 and max(array.shape) == array.size:
        return array.ravel()
    return array.reshape(*array.shape, *[1] * min(axes - array.ndim, 32 - array.ndim))


def _arrays(file: IO[bytes]) -> dict[str, Array]:
    """By their names in small letters. The file's other variables are not read."""
    from scipy.io import loadmat, whosmat

    try:
        names: dict[str, str] = {}
        for name, shape, kind in (entry for entry in whosmat(file) if entry[0].lower() in _NAMES):
            if kind in _NOT_NUMBERS:
                raise InputError(f"{name} is a {kind} array; save an array of numbers")
            if (other := names.setdefault(name.lower(), name)) != name:
                raise InputError(f"it has both {other} and {name}; keep one")
            check_size(shape[1:] if name.lower() == "utilities" else shape)
        loaded: dict[str, Any] = loadmat(file, variable_names=list(names.values()))
    except InputError:
        raise
    except Exception as error:
        # SciPy has no one kind of error for a file that is damaged or of a version that it cannot read.
        raise InputError(
            f"not a readable .mat file ({str(error)[:100]}); save it with the option -v7"
        ) from None
    return {
        key: x.toarray() if hasattr(x := loaded[name], "toarray") else np.asarray(x)
        for key, name in names.items()
    }
