"""`run_async` with real processes."""

import multiprocessing
import os
import random
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from chainercompat import async_


@pytest.fixture(autouse=True)
def start_by_fork():
    before = multiprocessing.get_start_method()
    multiprocessing.set_start_method("fork", force=True)
    yield
    multiprocessing.set_start_method(before, force=True)


def draws():
    found = multiprocessing.RawArray("d", 6)

    def draw(number):
        found[number], found[3 + number] = np.random.rand(), random.random()

    async_.run_async(3, draw)
    return found[:]


def test_each_worker_has_its_own_reproducible_random_stream():
    np.random.seed(0)
    first, second = draws(), draws()
    np.random.seed(0)
    assert draws() == first
    assert len({*first, *second}) == 12


def raise_an_error():
    raise KeyError("lost " * 50_000)


@pytest.mark.parametrize(
    ("fail", "message"),
    [
        (raise_an_error, r"(?s)worker 1 .*in raise_an_error.*KeyError: 'lost"),
        (lambda: sys.exit(3), "worker 1 .* status 3"),
        (lambda: os.kill(os.getpid(), signal.SIGKILL), "worker 1 .* signal 9"),
    ],
)
def test_a_failure_stops_the_others_and_is_raised(fail, message):
    started, cleaned_up = multiprocessing.Event(), multiprocessing.RawValue("b")

    def work(number):
        if number == 1:
            started.wait()
            fail()
        try:
            started.set()
            time.sleep(600)
        finally:
            cleaned_up.value = True

    with pytest.raises(async_.WorkerError, match=message):
        async_.run_async(2, work)
    assert cleaned_up.value and not multiprocessing.active_children()


def test_exiting_with_status_0_is_no_failure():
    assert async_.run_async(2, lambda _: sys.exit(0)) is None


def test_a_closure_under_spawn_gets_advice():
    multiprocessing.set_start_method("spawn", force=True)
    with pytest.raises(TypeError, match=r"functools\.partial"):
        async_.run_async(1, lambda _: None)


WAITING = """
import os, subprocess, sys, time
from chainercompat import async_
import chainer, multiprocessing

def work(number):
    subprocess.Popen(["sleep", "600"])
    os.write(1, b"ready\\n")
    time.sleep(600)

multiprocessing.set_start_method("fork")
async_.share_params_as_shared_arrays(chainer.links.Linear(2, 2))
async_.run_async(2, work)
"""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_nothing_outlives_the_parent(number):
    with subprocess.Popen(
        [sys.executable, "-c", WAITING],
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as parent:
        assert [parent.stdout.readline() for _ in range(2)] == [b"ready\n"] * 2
        parent.send_signal(number)
        # The pipe ends only when the workers and their children, which all hold it, are gone.
        assert select.select([parent.stdout], [], [], 60)[0] and parent.stdout.read() == b""
    assert not list(Path("/dev/shm").glob(f"pym-{parent.pid}-*"))


STARTED_AFRESH = """
import functools, multiprocessing, sys
from chainercompat import async_
import chainer, numpy as np

def build():
    optimizer = chainer.optimizers.SMORMS3(0.1)
    optimizer.setup(chainer.links.Linear(2, 1, initialW=1))
    return optimizer

def step(optimizer):
    optimizer.update(optimizer.target, np.ones((1, 2), "f"))

def work(optimizer, shared, number):
    step(optimizer)
    own = build()
    async_.synchronize_to_shared_objects((own.target, own), shared)
    step(own)

if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[1])
    optimizer, alone = build(), build()
    shared = async_.as_shared_objects((optimizer.target, optimizer))
    async_.run_async(1, functools.partial(work, optimizer, shared))
    step(optimizer)
    for _ in range(3):
        step(alone)
    assert optimizer.t == 3 and (optimizer.target.W.data == alone.target.W.data).all()
"""


@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_handles_and_shared_objects_survive_as_arguments(tmp_path, method):
    (tmp_path / "main.py").write_text(STARTED_AFRESH)
    subprocess.run([sys.executable, tmp_path / "main.py", method], check=True)


def test_the_example_learns():
    example = Path(__file__).parents[2] / "examples/async_training.py"
    output = subprocess.run([sys.executable, example], check=True, capture_output=True, text=True)
    before, after = (
        float(line.split()[-1]) for line in output.stdout.splitlines() if "accu" in line
    )
    assert before < 0.7 < 0.9 < after
