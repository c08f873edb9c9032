"""Worker processes on this machine, each at the far end of two pipes.

The pools of the standard library and of loky do not serve. They cannot start inside another pool's worker,
they import from the current folder, they outlive a parent that is killed, and one death breaks all their
tasks.
"""

import gc
import os
import pickle
import subprocess
import sys
import time
import traceback
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from threading import Event, Lock, Thread, local
from typing import IO, Any

import cloudpickle

from cxsearch.runtime.tasks import Order, Outcome, perform
from cxsearch.runtime.workers import OneThread, WorkerLost, Workers

# The parent's path finds the user's own modules. The standard library goes first, so that none can shadow it.
_START = (
    f"import gc, os, sys; gc.set_threshold{gc.get_threshold()}; "
    "sys.path[:] = [os.path.dirname(os.__file__), *sys.argv[1:]]; "
    f"from {__name__} import serve; serve()"
)
_STOP = b""
_LATE_SECONDS = 0.7


class Processes(Workers):
    """Each of `jobs` threads starts a process when it first needs one, and waits for its answers."""

    def __init__(self, jobs: int) -> None:
        self.jobs, self._threads = jobs, ThreadPoolExecutor(jobs)
        self._own, self._lock, self._closed = local(), Lock(), False
        self._children: dict[subprocess.Popen[bytes], Lock] = {}

    def submit(self, order: Order) -> Future[Outcome]:
        return self._threads.submit(self._call, order)

    def _child(self) -> subprocess.Popen[bytes]:
        child: subprocess.Popen[bytes] | None = getattr(self._own, "child", None)
        if child is None or child.poll() is not None:
            with self._lock:
                if self._closed:
                    raise WorkerLost("the search is over")
                # In a session of its own, it does not get the terminal's signals. The parent acts on those.
                words = [sys.executable, "-P", "-c", _START, *map(str, sys.path)]
                child = subprocess.Popen(
                    words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
                )
                self._own.child, self._children[child] = child, Lock()
        return child

    def _call(self, order: Order) -> Outcome:
        child, message = self._child(), cloudpickle.dumps(order)
        assert child.stdin and child.stdout
        try:
            with self._children[child]:
                _send(child.stdin, message)
            answer = pickle.load(child.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            child.kill()
            status = child.wait()
            raise WorkerLost(f"signal {-status}" if status < 0 else f"exit status {status}") from None
        outcome: Outcome | BaseException = pickle.loads(answer)
        if isinstance(outcome, BaseException):
            raise outcome
        return outcome

    def stop(self) -> None:
        for child, writing in list(self._children.items()):
            if child.stdin and writing.acquire(blocking=False):
                with suppress(OSError):
                    _send(child.stdin, _STOP)
                writing.release()

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for child in self._children:
            child.kill()
        self._threads.shutdown(cancel_futures=True)
        for child in self._children:
            with suppress(OSError), child:
                pass


class LateProcesses(Workers):
    """A thread of this process, which the other jobs join only if the search lasts.

    A small search is over sooner than a process can start.
    """

    def __init__(self, jobs: int) -> None:
        self.jobs, self._thread, self._others = jobs, OneThread(), Processes(jobs - 1)
        self._late = time.monotonic() + _LATE_SECONDS
        self._in_thread: Future[Outcome] | None = None

    @property
    def ready(self) -> int:
        return self.jobs if time.monotonic() > self._late else 1

    def submit(self, order: Order) -> Future[Outcome]:
        if self._in_thread and not self._in_thread.done():
            return self._others.submit(order)
        self._in_thread = self._thread.submit(order)
        return self._in_thread

    def stop(self) -> None:
        self._thread.stop()
        self._others.stop()

    def close(self) -> None:
        self._others.close()
        self._thread.close()


def _send(pipe: IO[bytes], message: bytes) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def serve() -> None:
    """A worker's life. It ends the moment that its parent's end of the pipe closes, whatever it is doing."""
    orders, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What a user's function prints must not get among the answers.
    os.dup2(2, 1)
    waiting, stop = SimpleQueue[bytes](), Event()

    def listen() -> None:
        try:
            while True:
                if (message := pickle.load(orders)) == _STOP:
                    stop.set()
                else:
                    waiting.put(message)
        finally:
            os._exit(0)

    Thread(target=listen, daemon=True).start()
    with suppress(BrokenPipeError):
        while True:
            _send(answers, _answer(waiting.get(), stop))
    os._exit(0)


def _answer(message: bytes, stop: Event) -> bytes:
    outcome: Any
    try:
        outcome = perform(pickle.loads(message), stop)
    except Exception as error:
        error.add_note(f"In a worker:\n{traceback.format_exc()}")
        outcome = error
    answer: bytes = cloudpickle.dumps(outcome)
    return answer
