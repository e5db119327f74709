"""What `verify` costs, in a training step and in all, and what a second `run` adds to a start."""

import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from chainercompat.environments import Spec, ensure
from chainercompat.verify.probe import RECORDED_MARK, SETTINGS_VARIABLE
from chainercompat.verify.staging import stage

EXAMPLE = Path(__file__).parents[1] / "examples" / "v1_project"
ROUNDS = 3
STARTS = 9
TRAINING = """
import resource, sys, time
import numpy as np
import chainer
import chainer.functions as F
import chainer.links as L

kind, width, steps = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
labels = np.zeros(32, "i")
if kind == "mlp":
    model = chainer.ChainList(L.Linear(784, width), L.Linear(width, width), L.Linear(width, 10))
    inputs = [np.random.rand(32, 784).astype("f")]
elif kind == "conv":
    model = chainer.ChainList(
        L.Convolution2D(3, width, 3), L.BatchNormalization(width), L.Linear(None, 10))
    inputs = [np.random.rand(32, 3, 16, 16).astype("f")]
else:
    model = chainer.ChainList(L.EmbedID(100, width), L.LSTM(width, width), L.Linear(width, 10))
    inputs = [labels] * 20

def loss():
    total = 0
    if kind == "lstm":
        model[1].reset_state()
    for h in inputs:
        for link in model:  # Each of these calls is recorded, which is the dearest case.
            h = F.relu(link(h))
        total += F.softmax_cross_entropy(h, labels)
    return total

optimizer = chainer.optimizers.MomentumSGD(1e-4)
optimizer.setup(model)
seconds = []
for _ in range(steps):
    start = time.process_time()
    optimizer.update(loss)
    seconds.append(time.process_time() - start)
print(sorted(seconds)[steps // 4], resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
"""


def train(environment, recorded, *arguments):
    """Seconds a step, peak megabytes of memory, and kilobytes of trace."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "train.py").write_text(TRAINING)
        variables = stage(environment, folder) if recorded else dict(os.environ)
        variables["OMP_NUM_THREADS"] = "1"
        settings = dict.fromkeys(("steps", "cpu", "pipe", "leads", "focus", "follows_python2"))
        settings.update(traces=name, tree=name, environment=str(environment.root), import_roots=[])
        variables[SETTINGS_VARIABLE] = json.dumps(settings)
        (folder / RECORDED_MARK).write_text(".")
        command = [environment.python, "train.py", *map(str, arguments)]
        output = subprocess.check_output(command, cwd=folder, env=variables)
        trace = sum(path.stat().st_size for path in folder.glob("*.trace"))
        return (*map(float, output.split()), trace / 1024)


def report_time(release):
    environment = ensure(Spec(release))
    for model in (("mlp", 100), ("mlp", 1000), ("conv", 16), ("lstm", 100)):
        rounds = [[train(environment, on, *model, 40)[0] for on in (0, 1)] for _ in range(ROUNDS)]
        plain, recorded = map(min, zip(*rounds))
        name = "{} {}".format(*model)
        print(f"{release:7} {name:9} {plain * 1e3:6.1f} ms a step, recording adds", end=" ")
        print(f"{recorded / plain - 1:.0%}")


def report_growth(environment):
    for width, steps in ((100, 20), (100, 200), (1500, 20), (1500, 200)):
        _, memory, trace = train(environment, True, "mlp", width, steps)
        print(f"mlp {width:4}, {steps:3} steps: peak {memory:4.0f} MB, trace {trace:4.0f} kB")


def wall_and_cpu(command, cwd):
    start = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(command, cwd=cwd, check=True, stdin=subprocess.DEVNULL, capture_output=True)
    end = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    return end[0] - start[0], end[1] - start[1]


def report_whole(environment):
    """A warm `verify` of the example, against one run of it on today's stack."""
    tool = [sys.executable, "-m", "chainercompat"]
    with tempfile.TemporaryDirectory() as name:
        source = shutil.copytree(EXAMPLE, Path(name, "src"))
        wall_and_cpu([*tool, "migrate", "src", "--out", "migrated"], name)
        verify = [*tool, "verify", ".", "--", "python", "train.py"]
        runs = ([environment.python, "train.py"], Path(name, "migrated")), (verify, source)
        rounds = [[wall_and_cpu(*run) for run in runs] for _ in range(STARTS)]
        plain, whole = (min(each) for each in zip(*rounds))
        print(f"verify takes {whole[0]:.2f} s, {whole[0] / plain[0]:.1f} times a plain run", end="")
        print(f" ({whole[1] / plain[1]:.1f} times its CPU time)")
        for folder in range(100):
            (source / f"data/{folder}").mkdir(parents=True)
            for file in range(1000):
                (source / f"data/{folder}/{file}.png").touch()
        with (source / "data/large").open("wb") as file:
            file.truncate(100 * 10**9)
        seconds = min(wall_and_cpu(verify, source)[0] for _ in range(ROUNDS))
        print(f"with 100,000 files and 100 GB of data, {seconds / whole[0]:.1f} times as long")


def report_start(environment):
    def seconds(*command):
        start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run([environment.python, *command], check=True)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - start

    with tempfile.TemporaryDirectory() as name:
        script = Path(name, "main.py")
        script.write_text("def never_called():\n    import chainer\n")
        commands = ([script], ["-m", "chainercompat", "run", script])
        plain, warm = (min(seconds(*command) for _ in range(STARTS)) for command in commands)
    print(f"a second `run` adds {warm - plain:.3f} s of CPU time")


if __name__ == "__main__":
    report_whole(ensure(Spec("7.8.1")))
    report_time("1.24.0")
    report_time("7.8.1")
    report_growth(ensure(Spec("7.8.1")))
    report_start(ensure(Spec("7.8.1")))
