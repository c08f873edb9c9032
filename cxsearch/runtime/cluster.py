"""The workers of a Dask cluster."""

import logging
import time
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from cxsearch.errors import InputError, WorkerError
from cxsearch.runtime.budget import POLL, Budget
from cxsearch.runtime.tasks import Order, Outcome, perform
from cxsearch.runtime.workers import WorkerLost, Workers

_CONNECT_SECONDS = 5
# How long a cluster may be without workers, as when a batch system is starting them or Dask is restarting
# one.
_SECONDS_WITHOUT_WORKERS = 15
_SECONDS_BETWEEN_COUNTS = 1


class Cluster(Workers):
    def __init__(self, address: str, jobs: int | None, budget: Budget) -> None:
        from distributed import Client

        self._address, timeout = address, max(min(_CONNECT_SECONDS, budget.seconds), 0.5)
        try:
            self._client: Any = Client(address, timeout=timeout, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach the Dask scheduler {address}: {error}") from None
        self._counted = self._staffed = time.monotonic()
        self._threads = 0
        try:
            while not self._count() and budget.seconds > 0:
                time.sleep(4 * POLL)
        except WorkerError:
            self.close()
            raise
        self.jobs = jobs or max(self._threads, 1)

    def _count(self) -> int:
        with suppress(TimeoutError):
            self._threads = sum(self._ask(self._client.nthreads, callback_timeout=1).values())
            self._staffed = time.monotonic() if self._threads else self._staffed
        self._counted = time.monotonic()
        if self._counted > self._staffed + _SECONDS_WITHOUT_WORKERS:
            raise WorkerError(f"the Dask scheduler {self._address} has no workers, so no task can run")
        return self._threads

    def _ask(self, call: Any, *arguments: Any, **options: Any) -> Any:
        try:
            return call(*arguments, **options)
        except Exception as error:
            if isinstance(error, TimeoutError) and self._client.status == "running":
                raise
            raise WorkerError(f"the Dask scheduler {self._address} is gone") from error

    def submit(self, order: Order) -> Future[Outcome]:
        from distributed import KilledWorker

        local: Future[Outcome] = Future()

        def relay(remote: Any) -> None:
            try:
                local.set_result(remote.result())
            except BaseException as error:
                own = remote.status == "error" and not isinstance(error, KilledWorker)
                local.set_exception(error if own else WorkerLost(type(error).__name__))

        self._ask(self._client.submit, perform, order, pure=False).add_done_callback(relay)
        return local

    def check(self, finished: int, last: bool) -> None:
        if self._client.status != "running":
            raise WorkerError(f"the Dask scheduler {self._address} is gone")
        if last or time.monotonic() > self._counted + _SECONDS_BETWEEN_COUNTS:
            self._count()
        if last and not finished:
            cause = "its workers finished none in time" if self._threads else "it has no workers"
            raise WorkerError(f"no task ran on the Dask scheduler {self._address}: {cause}")
        if last and not self._threads:
            raise WorkerError(f"the Dask scheduler {self._address} lost all its workers")

    def close(self) -> None:
        # Closing a client that is trying to reconnect logs a traceback, though nothing more is wrong.
        logger = logging.getLogger("distributed.client")
        was, logger.disabled = logger.disabled, True
        with suppress(Exception):
            self._client.close(timeout=1)
        logger.disabled = was
