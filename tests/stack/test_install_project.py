"""`install` and `doctor` with packages, a project and add-ons, in one bare environment."""

import os
import subprocess
import sys
import tarfile

import numpy as np
import pytest

from chainercompat.environments import addons, host, interpreters
from chainercompat.environments.processes import uv
from chainercompat.environments.wheels import Wheel
from support.oracle import write_files

PROJECT = {
    "setup.py": "open('ran', 'w')\nfrom setuptools import setup\n"
    "setup(name='Kit', version='1.0', install_requires=['cc-kept==1'],\n"
    "      entry_points='[console_scripts]\\nkit-train=kit.train:main')",
    "requirements.txt": "chainer==1.24.0\nnumpy==1.11.0\ncupy-cuda80\ncc-broken==1\ncc-gone==1\n"
    "cc-unused==1\ncc-dead\n",
    "kit/__init__.py": "",
    "kit/train.py": "import chainer, cc_kept, cc_broken, cc_gone\n"
    "def main():\n    print(chainer.__version__, cc_kept.n, cc_broken.n, cc_gone.n)\n",
}
UNBUILT = {
    "pyproject.toml": "[build-system]\nrequires = []\nbuild-backend = 'b'\nbackend-path = ['.']",
    "b.py": "raise SystemExit('no zlib.h')",
}
NAMES = """\
import numpy as np, time, cc_unheard_of
from numpy import linalg
open('ran', 'w')
np.float(1), linalg.norm, np.pi.anything, time.clock()
old = np.bool8 if hasattr(np, 'bool8') else np.bool_
np.sort([1], axis=0, gone=True)
"""
ADD_ONS = """
import chainer, chainercv, chainerrl, gym, numpy as np
boxes = np.array([[0, 0, 4, 4], [0, 0, 4, 3], [5, 5, 9, 9]], 'f')
print(chainercv.utils.non_maximum_suppression(boxes, 0.5).tolist())
print(chainercv.transforms.scale(np.zeros((3, 4, 6), 'f'), 2).shape)
q = chainerrl.q_functions.FCStateQFunctionWithDiscreteAction(4, 2, 4, 1)
agent = chainerrl.agents.DQN(
    q, chainer.optimizers.Adam().setup(q), chainerrl.replay_buffer.ReplayBuffer(9), 0.9,
    chainerrl.explorers.Greedy(), replay_start_size=2, minibatch_size=2, phi=np.float32)
chainerrl.experiments.train_agent(agent, gym.make('CartPole-v0'), 5, 'out')
print(agent.optimizer.t > 0)
"""
SHARED_TRAINING = """
import chainer, chainermn, numpy as np
communicator = chainermn.create_communicator('naive')
x = np.linspace(-1, 2, 8, dtype='f')[:, None]
def train(optimizer, x, steps):
    model = chainer.links.Linear(1, 1, initialW=0)
    optimizer.setup(model)
    for _ in range(steps):
        optimizer.update(lambda: chainer.functions.mean_squared_error(model(x), 3 * x))
    return model.W.array.item()
shared = chainermn.create_multi_node_optimizer(chainer.optimizers.SGD(0.1), communicator)
# Its first update only sends the weights round.
weights = communicator.gather_obj(train(shared, x[communicator.rank::2], 6))
if weights:
    print(*weights, train(chainer.optimizers.SGD(0.1), x, 5))
"""


class Bare:
    def __init__(self, folder):
        self.folder = folder
        self.scripts = interpreters.python_in(folder / "venv").parent
        uv("make", "venv", f"--python={sys.executable}", folder / "venv")
        uv("fill", "pip", "install", f"--python={folder / 'venv'}", host.write_wheel(folder))
        for name, version, code in [
            *(("cc_kept", n, f"n = {n}") for n in "12"),
            *((name, "1", "import cc_absent") for name in ("cc_unused", "cc_dead")),
            ("cc_broken", "1", "from collections import Gone"),
            *((name, "2", "n = 2") for name in ("cc_broken", "cc_gone", "cc_fine", "cc_unused")),
        ]:
            Wheel(name, version, {f"{name}.py": code}).write(folder / "index")
        write_files(folder / "cc_unbuilt-1", UNBUILT)
        with tarfile.open(folder / "index/cc_unbuilt-1.tar.gz", "w:gz") as archive:
            archive.add(folder / "cc_unbuilt-1", "cc_unbuilt-1")

    def run(self, program, *arguments, **variables):
        variables = {**os.environ, "PATH": str(self.scripts) + os.pathsep + os.defpath, **variables}
        options = {"cwd": self.folder, "env": variables, "capture_output": True, "text": True}
        return subprocess.run([self.scripts / program, *arguments], **options)

    def install_locally(self, *arguments):
        """From the wheels above alone, so that no made-up name reaches a real index."""
        settings = f"no-index = true\nfind-links = [{str(self.folder / 'index')!r}]"
        write_files(self.folder, {"local.toml": settings})
        return self.run("chainercompat", "install", *arguments, UV_CONFIG_FILE="local.toml")


def test_from_a_bare_python_to_a_project_and_add_ons_that_run(tmp_path):
    """One test, since each step would otherwise build the environment again."""
    bare = Bare(tmp_path)
    check_add_ons(bare)
    check_project(bare)
    check_bad_packages(bare)
    check_names(bare)


def check_add_ons(bare):
    done = bare.run("chainercompat", "install", "chainercv", "chainerrl", "chainermn", CC="false")
    assert done.returncode == 0, done.stderr
    done = bare.run("python", "-c", ADD_ONS)
    assert done.stdout.splitlines() == ["[0, 2]", "(3, 2, 3)", "True"], done.stderr
    assert "SyntaxWarning" not in done.stderr

    done = bare.run("mpiexec", "-n", "2", "python", "-c", SHARED_TRAINING)
    assert done.returncode == 0, done.stderr
    first, second, alone = map(float, done.stdout.split())
    assert first == second == pytest.approx(alone, rel=1e-5)
    assert alone > 1


def check_project(bare):
    write_files(bare.folder / "my kit", PROJECT)
    done = bare.install_locally("--project", "my kit")
    assert done.returncode == 0, done.stdout + done.stderr
    set_aside = [line.split()[2] for line in done.stdout.splitlines() if line.startswith("Set as")]
    unusable = {"cc-broken==1", "cc-gone==1", "cc-unused==1"}
    assert sorted(set_aside) == sorted({*unusable, "chainer==1.24.0", "numpy==1.11.0"})
    assert "Installed cc-unused 2" in done.stdout
    assert "WARN   Library   cc-dead 1 cannot be imported" in done.stdout
    assert "serves only a GPU" in done.stdout
    assert bare.run("kit-train").stdout == "7.8.1 1 2 2\n"
    assert not list(bare.folder.glob("**/ran"))


def check_bad_packages(bare):
    done = bare.install_locally("cc-absent", "cc-unbuilt", "cc-fine")
    assert done.returncode == 2
    assert "has no cc-absent; check the spelling" in done.stderr
    assert "cc-unbuilt==1 has no wheel for this Python" in done.stderr
    assert "Installed cc-fine 2" in done.stdout
    assert "Chainer works here." in done.stdout


def check_names(bare):
    write_files(bare.folder / "names", {"a.py": NAMES})
    done = bare.run("chainercompat", "doctor", "--project", "names")
    faults = [line.split()[2] for line in done.stdout.splitlines() if line.startswith("FAULT")]
    gone = ["numpy.float", "numpy.sort(gone=)", "time.clock"]
    assert (done.returncode, sorted(faults)) == (1, ["cc_unheard_of", *gone])
    assert "(a.py:4)" in done.stdout
    done = bare.run("chainercompat", "install", "--project", "names")
    warned = [line.split()[2] for line in done.stdout.splitlines() if line.startswith("WARN")]
    assert sorted(warned) == gone
    assert not (bare.folder / "ran").exists()


@pytest.mark.parametrize("seed", range(3))
def test_the_stand_in_for_chainercvs_extension_suppresses_greedily(seed):
    count = 150
    suppresses = np.triu(np.random.RandomState(seed).rand(count, 192) < 0.02, 1)
    kept = []
    for box in range(count):
        if not suppresses[kept, box].any():
            kept.append(box)
    namespace = {}
    exec(addons.EXTENSION_IN_PYTHON, namespace)
    mask = np.packbits(suppresses, bitorder="little").view("<u8")
    found, length = namespace["_nms_gpu_post"](mask, count, 64, 3)
    assert found[:length].tolist() == kept
