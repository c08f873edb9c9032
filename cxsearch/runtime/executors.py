"""Where tasks run: in this process, on a local pool, or on a Dask cluster. All are `concurrent.futures`."""

import signal
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import Any

from cxsearch.errors import InputError


class _Inline(Executor):
    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(function(*args, **kwargs))
        return future


@contextmanager
def workers(jobs: int | None, scheduler: str | None) -> Iterator[tuple[Executor, int]]:
    """An executor and how many tasks it runs at once. Local workers do not outlive the block."""
    if scheduler:
        from distributed import Client

        try:
            client: Any = Client(scheduler, timeout=5, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach the Dask scheduler {scheduler}: {error}") from None
        with client:
            yield client.get_executor(pure=False), jobs or max(1, sum(client.nthreads().values()))
        return
    import loky

    if (jobs := jobs or loky.cpu_count()) == 1:
        yield _Inline(), 1
        return
    # Loading the kernels looks like a leak to loky, which then replaces the worker between two tasks.
    warnings.filterwarnings("ignore", "A worker was restarted", UserWarning)
    # Unlike the standard pool, loky's needs no guard in the user's script and can kill a busy worker.
    # Ctrl-C reaches the whole process group, and only the parent should act on it.
    pool = loky.ProcessPoolExecutor(jobs, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    try:
        yield pool, jobs
    finally:
        with warnings.catch_warnings(action="ignore"):
            pool.shutdown(kill_workers=True)
