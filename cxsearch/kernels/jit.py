"""Compiling kernels on first use, so that importing cxsearch does not import numba."""

import hashlib
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from types import FunctionType
from typing import Any

from cxsearch.runtime.budget import seconds_left

_registered: set[FunctionType] = set()


class Kernel:
    """A function over arrays, which numba compiles together with the plain functions that it calls."""

    def __init__(self, function: Callable[..., Any], compile_seconds: float) -> None:
        self.plain, self._compile_seconds = function, compile_seconds
        self._compiled: Callable[..., Any] | None = None

    @property
    def affordable(self) -> bool:
        """Whether it is compiled already, or the running search can spare the time to compile it."""
        return (
            self._compiled is not None
            or seconds_left() > 1.5 * self._compile_seconds
            or any(_cache_folder(self.plain).glob("*/*.nbc"))
        )

    def __call__(self, *arguments: Any) -> Any:
        if self._compiled is None:
            self._compiled = _compile(self.plain, arguments)
        return self._compiled(*arguments)


def _named(function: Any) -> dict[str, Any]:
    return {name: function.__globals__.get(name) for name in function.__code__.co_names}


def _callees(function: Any) -> set[FunctionType]:
    direct = {f for f in _named(function).values() if isinstance(f, FunctionType)}
    return direct.union(*map(_callees, direct))


@cache
def _cache_folder(kernel: Any) -> Path:
    """Numba misses a change to a callee or a constant in another file. A folder named after all cannot."""
    from platformdirs import user_cache_path

    functions = [kernel, *_callees(kernel)]
    sources = sorted({Path(f.__code__.co_filename).read_bytes() for f in functions})
    constants = sorted(
        {(k, x) for f in functions for k, x in _named(f).items() if isinstance(x, int | float)}
    )
    # Numba compiles again if any of these has changed, and `affordable` must be able to tell.
    own, numba = Path(kernel.__code__.co_filename), find_spec("numba")
    assert numba and numba.origin
    stamps = own, own.stat().st_mtime_ns, Path(numba.origin).stat().st_mtime_ns, sys.version
    key = hashlib.sha256(b"".join(sources) + repr((constants, stamps)).encode()).hexdigest()[:16]
    return user_cache_path("cxsearch") / "kernels" / key


def _compile(kernel: Any, arguments: tuple[Any, ...]) -> Callable[..., Any]:
    import numba
    from numba.extending import register_jitable

    for callee in _callees(kernel) - _registered:
        # Reference counts cost more than a small kernel's work, and only an allocation needs them.
        register_jitable(_nrt="np" in callee.__code__.co_names)(callee)
        _registered.add(callee)
    signature, folder = tuple(map(numba.typeof, arguments)), _cache_folder(kernel)

    def build(cached: bool) -> Callable[..., Any]:
        config: Any = numba.config
        before, config.CACHE_DIR = config.CACHE_DIR, str(folder)
        try:
            dispatcher: Any = numba.njit(cache=cached, nogil=True)(kernel)
        finally:
            config.CACHE_DIR = before
        dispatcher.compile(signature)
        return dispatcher  # type: ignore[no-any-return]

    # The cache only saves time. A damaged one is written afresh, and an unwritable one is done without.
    for _ in range(2):
        with suppress(Exception):
            folder.mkdir(parents=True, exist_ok=True)
            return build(cached=True)
        shutil.rmtree(folder, ignore_errors=True)
    return build(cached=False)
