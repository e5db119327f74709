"""Runs programs on real Chainer and compares the JSON that they print last."""

import functools
import json
import math
import os
import subprocess
import tempfile
import textwrap
from pathlib import Path

from chainercompat.environments import Spec, ensure

EXTRAS = ("h5py", "pillow", "pytest")
STACKS = {
    "1.24": Spec("1.24.0", packages=EXTRAS),
    "1.24-py2": Spec("1.24.0", python="2.7"),
    "1.24-numpy-1.12": Spec("1.24.0", python="3.6", packages=("numpy<1.13",)),
    "2.1": Spec("2.1.0", packages=EXTRAS),
    "3.5": Spec("3.5.0", packages=EXTRAS),
    "4.5": Spec("4.5.0", packages=EXTRAS),
    "5.4": Spec("5.4.0", packages=EXTRAS),
    "6.7": Spec("6.7.0", packages=EXTRAS),
    "today": Spec("7.8.1", packages=EXTRAS),
    "export": Spec("7.8.1", packages=("onnx", "onnxruntime")),
}
#: The stack of each major release.
STACK_OF = {1: "1.24", 2: "2.1", 3: "3.5", 4: "4.5", 5: "5.4", 6: "6.7", 7: "today"}

_VARIABLES = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MPLBACKEND": "Agg",
}

PRELUDE = """\
import json

import numpy as np
import chainer
import chainer.functions as F
import chainer.links as L
from chainer import Variable, initializers, iterators, optimizers, serializers, training
from chainer.training import extensions

np.random.seed(0)


def show(*things):
    print(json.dumps(things, default=lambda thing: thing.tolist()))


def randn(*shape):
    return np.random.randn(*shape).astype(np.float32)


"""


class ProgramFailed(AssertionError):
    pass


def program(body):
    """A whole program: the usual imports, a seed, `show(arrays...)`, `randn(shape...)`, `body`."""
    return PRELUDE + textwrap.dedent(body).lstrip("\n")


def python_of(stack):
    return ensure(STACKS[stack]).python


@functools.cache
def _server(stack):
    return subprocess.Popen(
        [python_of(stack), Path(__file__).with_name("fork_server.py")],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env={**os.environ, **_VARIABLES},
    )


def run_script(stack, script):
    server = _server(stack)
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch, "log")
        print(json.dumps([str(script), str(log)]), file=server.stdin, flush=True)
        if int(server.stdout.readline()):
            raise ProgramFailed(f"on {stack}:\n{log.with_suffix('.err').read_text()}")
        return json.loads(log.with_suffix(".out").read_text().splitlines()[-1])


def write_files(folder, files):
    """`files` is the source of main.py, or a dict from relative paths to text or bytes."""
    for name, content in ({"main.py": files} if isinstance(files, str) else files).items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def run(stack, files):
    with tempfile.TemporaryDirectory() as folder:
        write_files(folder, files)
        return run_script(stack, Path(folder, "main.py"))


def assert_close(got, want, rtol=1e-4, where="result"):
    if isinstance(want, dict) and isinstance(got, dict) and got.keys() == want.keys():
        for key in want:
            assert_close(got[key], want[key], rtol, f"{where}[{key!r}]")
    elif isinstance(want, list) and isinstance(got, list) and len(got) == len(want):
        for index, pair in enumerate(zip(got, want)):
            assert_close(*pair, rtol, f"{where}[{index}]")
    elif isinstance(want, float) and isinstance(got, (int, float)):
        close = math.isclose(got, want, rel_tol=rtol, abs_tol=rtol / 100)
        assert close or (math.isnan(got) and math.isnan(want)), f"{where}: {got}, expected {want}"
    else:
        assert got == want, f"{where}: {got!r}, expected {want!r}"
