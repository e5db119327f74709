"""Runs one function in several processes, and leaves none of them behind."""

from __future__ import annotations

import contextlib
import multiprocessing
import os
import pickle
import random
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection, wait
from typing import NamedTuple

import numpy

# How long a worker that is told to stop may take to save its work.
_GRACE_SECONDS = 5.0
# A worker's own children inherit its pipes, so that its death does not always close them.
_POLL_SECONDS = 0.1


class AbnormalExitWarning(Warning):
    """The base of WorkerError, for code that made this warning an error and catches it."""


class WorkerError(AbnormalExitWarning, RuntimeError):
    """A worker raised, exited with a status other than 0, or was killed."""


class _Worker(NamedTuple):
    number: int
    process: multiprocessing.Process
    failure: Connection


def run_async(n_process: int, run_func: Callable[[int], object]) -> None:
    """Call `run_func(0)`, `run_func(1)`, .. at once, each in its own process, and wait for all.

    Each has its own stream in `numpy.random` and `random`, derived from the parent's NumPy state.
    At the first failure the others are stopped, and WorkerError carries the traceback.
    """
    if n_process < 0:
        raise ValueError(f"cannot run {n_process} processes")
    entropy = numpy.random.randint(2**32, size=4, dtype=numpy.uint32).tolist()
    workers: list[_Worker] = []
    try:
        for number in range(n_process):
            workers.append(_start(number, run_func, [*entropy, number]))
        _supervise(workers)
    except BaseException as error:
        _stop(workers, signal.SIGINT if isinstance(error, KeyboardInterrupt) else signal.SIGTERM)
        raise


def _start(number: int, run_func: Callable[[int], object], seed: list[int]) -> _Worker:
    failure, report = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.Process(target=_work, args=(number, run_func, seed, report))
    with report:
        try:
            process.start()
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise TypeError(
                f"the start method {multiprocessing.get_start_method()!r} must pickle run_func "
                f"({error}): pass a functools.partial of a module-level function, "
                "or call multiprocessing.set_start_method('fork')"
            ) from error
    return _Worker(number, process, failure)


def _work(
    number: int, run_func: Callable[[int], object], seed: list[int], report: Connection
) -> None:
    os.setpgid(0, 0)  # One signal then reaches this worker and all that it starts.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    threading.Thread(target=_die_with_parent, daemon=True).start()
    numpy.random.seed(seed)
    random.seed(str(seed))
    try:
        run_func(number)
    except (Exception, KeyboardInterrupt):
        signal.signal(signal.SIGTERM, signal.SIG_IGN)  # Let the output be flushed.
        report.send(traceback.format_exc())
        sys.exit(1)


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os.killpg(0, signal.SIGKILL)


def _supervise(running: list[_Worker]) -> None:
    while running:
        wait([worker.process.sentinel for worker in running], _POLL_SECONDS)
        running = [worker for worker in running if not _has_finished(worker)]


def _has_finished(worker: _Worker) -> bool:
    status = worker.process.exitcode
    name = f"worker {worker.number} (pid {worker.process.pid})"
    with contextlib.suppress(EOFError):
        if worker.failure.poll():
            raise WorkerError(f"{name} raised an exception:\n\n{worker.failure.recv()}")
    if status and status < 0:
        raise WorkerError(f"{name} was killed by signal {-status} ({signal.strsignal(-status)})")
    if status:
        raise WorkerError(f"{name} exited with status {status}")
    return status == 0


def _stop(workers: list[_Worker], first_signal: int) -> None:
    try:
        _signal_groups(workers, first_signal)
        deadline = time.monotonic() + _GRACE_SECONDS
        for worker in workers:
            worker.process.join(max(deadline - time.monotonic(), 0))
    finally:
        _signal_groups(workers, signal.SIGKILL)
        for worker in workers:
            worker.process.kill()
            worker.process.join()


def _signal_groups(workers: list[_Worker], number: int) -> None:
    for worker in workers:
        assert worker.process.pid is not None
        try:
            os.killpg(worker.process.pid, number)
        except (ProcessLookupError, PermissionError):
            worker.process.terminate()  # It is over, or has not yet made its group.
