"""Compiling kernels on first use, so that importing cxsearch does not import numba."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

_registered: set[FunctionType] = set()


def _callees(kernel: Any) -> set[FunctionType]:
    named = (kernel.__globals__.get(name) for name in kernel.__code__.co_names)
    direct = {f for f in named if isinstance(f, FunctionType)}
    return direct.union(*map(_callees, direct))


@cache
def compiled(kernel: Any) -> Callable[..., Any]:
    """`kernel` under numba, together with the plain functions that it calls."""
    import numba
    from numba.extending import register_jitable
    from platformdirs import user_cache_path

    callees = _callees(kernel)
    for callee in callees - _registered:
        # Reference counts cost more than a small kernel's work, and only an allocation needs them.
        register_jitable(_nrt="np" in callee.__code__.co_names)(callee)
    _registered.update(callees)
    # Numba misses a change to a callee in another file; a folder named after all the sources cannot.
    sources = sorted({Path(f.__code__.co_filename).read_bytes() for f in [kernel, *callees]})
    folder = user_cache_path("cxsearch") / "kernels" / hashlib.sha256(b"".join(sources)).hexdigest()[:16]
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    config: Any = numba.config
    before, config.CACHE_DIR = config.CACHE_DIR, str(folder)
    try:
        dispatcher: Callable[..., Any] = numba.njit(cache=os.access(folder, os.W_OK), nogil=True)(kernel)
    finally:
        config.CACHE_DIR = before
    return dispatcher
