"""From the source tree to a training run, as a new user goes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from chainercompat.environments import interpreters
from chainercompat.environments.processes import uv

ROOT = Path(__file__).parents[2]
SOURCES = [
    "pyproject.toml",
    "setup.py",
    "README.md",
    "chainercompat.pth",
    "_chainercompat_startup.py",
]
TRAIN = """
import chainer, numpy as np

x = np.linspace(-1, 1, 8, dtype="f")[:, None]
data = chainer.datasets.TupleDataset(x, 3 * x)
model = chainer.links.Linear(1, 1)
updater = chainer.training.StandardUpdater(
    chainer.iterators.MultiprocessIterator(data, 4, n_processes=2),
    chainer.optimizers.SGD(0.5).setup(model),
    loss_func=lambda x, t: chainer.functions.mean_squared_error(model(x), t),
)
chainer.training.Trainer(updater, (20, "epoch")).run()
print(model.W.array.item())
"""


def build_wheel_by_way_of_sdist(folder):
    source = folder / "source"
    for package in ("chainercompat", "codemods"):
        shutil.copytree(ROOT / package, source / package)
    for file in SOURCES:
        shutil.copy(ROOT / file, source)
    uv("build", "build", f"--python={sys.executable}", source)
    return next(source.glob("dist/*.whl"))


def test_doctor_then_install_then_plain_python(tmp_path):
    python = interpreters.python_in(tmp_path / "bare")

    def run(*arguments, **variables):
        options = {"cwd": tmp_path, "env": {**os.environ, **variables}, "text": True}
        done = subprocess.run([python, *arguments], stdout=subprocess.PIPE, **options)
        return done.returncode, done.stdout

    base = interpreters.choose("7.8.1", None, tmp_path / "base")
    wheel = build_wheel_by_way_of_sdist(tmp_path)
    uv("make", "venv", f"--python={base.path}", tmp_path / "bare")
    uv("install", "pip", "install", f"--python={python}", wheel, "six==1.16.0")

    status, output = run("-m", "chainercompat", "doctor")
    assert (status, output.splitlines()[-1].strip()) == (1, "chainercompat install")

    status, output = run("-m", "chainercompat", "install")
    assert status == 0
    assert "Installed chainer 7.8.1" in output
    assert "six" not in output

    status, output = run("-c", TRAIN)
    assert float(output) == pytest.approx(3, rel=0.01)

    status, output = run("-m", "chainercompat", "doctor", CHAINERCOMPAT_REPAIR="0")
    assert (status, output.splitlines()[-1].strip()) == (1, "unset CHAINERCOMPAT_REPAIR")

    next(tmp_path.glob("bare/**/chainer/link.py")).unlink()
    status, output = run("-m", "chainercompat", "install")
    assert status == 0
    assert "reinstalled" in output
