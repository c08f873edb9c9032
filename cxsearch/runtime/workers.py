"""Where tasks run. The thread that schedules them runs none, so it can always keep time and save."""

import atexit
import threading
from concurrent.futures import Future
from queue import SimpleQueue

from cxsearch.runtime.budget import POLL
from cxsearch.runtime.tasks import Order, Outcome, perform

# Long enough for a compilation to finish.
_SECONDS_AT_EXIT = 20

_stragglers: list[threading.Thread] = []


class WorkerLost(Exception):
    """A worker died under a task, which can be run again."""


class Workers:
    jobs: int = 1
    """How many tasks run at once."""

    @property
    def ready(self) -> int:
        """How many can run just now."""
        return self.jobs

    def submit(self, order: Order) -> Future[Outcome]:
        raise NotImplementedError

    def check(self, finished: int, last: bool) -> None:
        """Raise WorkerError if tasks can no longer run. `finished` tasks have come back so far."""

    def stop(self) -> None:
        """Ask the running tasks to hand in what they have."""

    def close(self) -> None:
        """Leave nothing running."""


class OneThread(Workers):
    """One task at a time in this process, which needs no start-up and no pickling."""

    def __init__(self) -> None:
        self._stop = threading.Event()
        self._waiting = SimpleQueue[tuple[Order, Future[Outcome]] | None]()
        self._thread = threading.Thread(target=self._serve, name="cxsearch tasks", daemon=True)
        self._thread.start()

    def submit(self, order: Order) -> Future[Outcome]:
        future: Future[Outcome] = Future()
        self._waiting.put((order, future))
        return future

    def _serve(self) -> None:
        for order, future in iter(self._waiting.get, None):
            try:
                future.set_result(perform(order, self._stop))
            except BaseException as error:
                future.set_exception(error)

    def stop(self) -> None:
        self._stop.set()

    def close(self) -> None:
        """A thread cannot be killed. One that is still busy ends when it next looks at its budget."""
        self.stop()
        self._waiting.put(None)
        self._thread.join(2 * POLL)
        _stragglers[:] = [thread for thread in (*_stragglers, self._thread) if thread.is_alive()]


def straggling() -> bool:
    """Whether a task of an ended search is still running in this process."""
    return any(thread.is_alive() for thread in _stragglers)


@atexit.register
def _await_stragglers() -> None:
    """Native code can crash if Python shuts down around it."""
    for thread in _stragglers:
        thread.join(_SECONDS_AT_EXIT)
