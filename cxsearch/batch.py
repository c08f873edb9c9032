"""Concepts for many games at once: integers (games, players, *shape) in, Booleans (games, *shape) out."""

from typing import Any

from cxsearch.errors import InputError
from cxsearch.games import exact, rounding
from cxsearch.games.exact import Array, Mask
from cxsearch.games.shapes import check_size
from cxsearch.kernels.dispatch import ABR, PNE, SS, sweep

__all__ = ["abr", "pne", "ss"]


def _stack(utilities: Any, keep_digits: bool) -> Array:
    array = exact.as_array(utilities, "batch")
    if array.ndim < 3 or array.shape[1] != array.ndim - 2 or 0 in array.shape[1:]:
        raise InputError(f"batch: expected an array (games, players, *shape), got one of shape {array.shape}")
    check_size(array.shape[2:])
    if array.dtype.kind in "iu" or not array.size:
        return exact.narrow(array)
    tables, _, note = rounding.exact_tables({"batch": array}, keep_digits)
    if note:
        rounding.announce(note)
    return tables["batch"]


def pne(utilities: Any, *, keep_digits: bool = False) -> Mask:
    """The pure Nash equilibria of each game."""
    return sweep(_stack(utilities, keep_digits), PNE)


def abr(utilities: Any, *, keep_digits: bool = False) -> Mask:
    """The recurrent states of each game."""
    return sweep(_stack(utilities, keep_digits), ABR)


def ss(utilities: Any, *, keep_digits: bool = False) -> Mask:
    """The stochastically stable states of each game."""
    return sweep(_stack(utilities, keep_digits), SS)
