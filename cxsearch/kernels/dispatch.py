"""The one entry to the kernels: a concept for each game of a stack."""

from math import prod

import numpy as np

from cxsearch.games import exact
from cxsearch.games.exact import Array
from cxsearch.kernels import jit
from cxsearch.kernels.contraction import Workspace, contract, workspace
from cxsearch.kernels.replies import label_recurrent, link_replies, mark_equilibria

PNE, ABR, SS, CLASSES, POTENTIALS = range(5)
_BY_BEST_REPLIES = (PNE, ABR, CLASSES)

# Loading numba takes longer than a few small games do uncompiled.
_SMALL_PAYOFFS = 256
_SMALL_CALLS = 2_000
_calls = 0


def mark(u: Array, shape: Array, reply: Array, code: int, work: Workspace, values: Array, out: Array) -> None:
    """Mark one game's set in `out`. `values` gets the class numbers or the potentials."""
    if code == PNE:
        mark_equilibria(u, reply, out)
        return
    label = work[0][5]
    # The stable states are a union of recurrent classes, so a single class needs no contraction.
    if code == POTENTIALS or (label_recurrent(reply, work[0], label) > 1 and code == SS):
        contract(u, shape, reply, work, code == POTENTIALS, values)
        for a in range(len(out)):
            out[a] = values[a] == 0
    else:
        for a in range(len(out)):
            out[a] = label[a] > 0
            values[a] = label[a]


def _sweep(stack: Array, shape: Array, code: int, marks: Array, values: Array) -> None:
    games, players, size = stack.shape
    reply = np.empty((players, size), np.int32)
    work = workspace(stack[0, : players if code in (SS, POTENTIALS) else 0])
    for g in range(games):
        link_replies(stack[g], shape, reply)
        mark(stack[g], shape, reply, code, work, values, marks[g])


_KERNEL = jit.Kernel(_sweep, compile_seconds=3)


def worth_compiling(payoffs: int) -> bool:
    global _calls
    _calls += 1
    return payoffs > _SMALL_PAYOFFS or _calls > _SMALL_CALLS


def sweep(stack: Array, code: int) -> Array:
    """For exact payoffs (games, players, *shape): masks (games, *shape), or one game's numbers (*shape)."""
    shape = stack.shape[2:]
    if stack.dtype == object and code in (*_BY_BEST_REPLIES, SS):
        # Only the order on each line matters to best replies, and that fits in int64.
        best = [u == u.max(i + 1, keepdims=True) for i, u in enumerate(stack.swapaxes(0, 1))]
        ordinal = np.stack(best, 1).astype(np.int64)
        if code in _BY_BEST_REPLIES or (len(stack) == 1 and sweep(ordinal, CLASSES).max() == 1):
            return sweep(ordinal, code)
    flat = np.ascontiguousarray(stack).reshape(len(stack), len(shape), prod(shape))
    marks = np.empty((len(flat), flat.shape[2]), np.bool_)
    values = np.empty(flat.shape[2], flat.dtype)
    if len(flat):
        kernel = (
            _KERNEL if flat.dtype != object and worth_compiling(flat.size) and _KERNEL.affordable else _sweep
        )
        # One signature, and so one compilation, whether or not the caller's array is writable.
        flat.flags.writeable = False
        kernel(flat, np.array(shape), code, marks, values)
    return exact.narrow(values).reshape(shape) if code >= CLASSES else marks.reshape(len(flat), *shape)


def warm_up() -> None:
    """Load the compiled kernels now, and use them from here on."""
    global _calls
    _calls += _SMALL_CALLS
    sweep(np.zeros((1, 1, 1), np.int64), SS)
