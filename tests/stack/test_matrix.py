import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support.oracle import EXTRAS

COMMAND = [sys.executable, "-m", "chainercompat", "matrix", *(f"--with={p}" for p in EXTRAS)]
FAIL_ON_CHAINER_1 = """
import importlib.metadata, sys
version = importlib.metadata.version("chainer")
print("\\x1b[31m<ran>\\0", version)
sys.exit(3 * version.startswith("1"))
"""


@pytest.fixture
def matrix(tmp_path):
    def run(*arguments, **variables):
        return subprocess.run(
            [*COMMAND, "--logs=logs", *arguments],
            cwd=tmp_path,
            env={**os.environ, **variables},
            capture_output=True,
            text=True,
        )

    return run


def test_a_failing_cell_does_not_stop_the_others(matrix, tmp_path):
    done = matrix(
        "--chainer=1,2,7", "-j1", "--format=json", "--", "python", "-c", FAIL_ON_CHAINER_1
    )
    cells = json.loads(done.stdout)["cells"]
    assert done.returncode == 1
    assert [(cell["chainer"], cell["status"], cell["exit_code"]) for cell in cells] == [
        ("1.24.0", "failed", 3),
        ("2.1.0", "passed", 0),
        ("7.8.1", "passed", 0),
    ]
    for cell in cells:
        assert (tmp_path / cell["log"]).read_text().split()[-1] == cell["chainer"]


def test_the_table_follows_the_end_of_each_failed_log(matrix):
    lines = matrix("--chainer=1,2", "--", "python", "-c", FAIL_ON_CHAINER_1).stdout.splitlines()
    assert lines[0] == "Chainer 1.24.0 on Python 3.9: exit status 3"
    assert "<ran>" in lines[1]
    assert lines[-3].split()[:4] == ["2.1.0", "3.9", "1.19.5", "passed"]
    assert lines[-1] == "1 passed, 1 failed"


def test_junit_stays_well_formed_whatever_was_printed(matrix):
    done = matrix("--chainer=1,2", "--format=junit", "--", "python", "-c", FAIL_ON_CHAINER_1)
    suite = ElementTree.fromstring(done.stdout).find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")
    assert suite.find("testcase[failure]/system-out").text == "<ran> 1.24.0\n"


def test_arguments_meet_no_shell(matrix, tmp_path):
    words = ["$HOME", "a b; c", "*", "--format"]
    code = "import json, sys; print(json.dumps(sys.argv[1:]))"
    assert matrix("--chainer=2", "--", "python", "-c", code, *words).returncode == 0
    assert json.loads((tmp_path / "logs/chainer-2.1.0.log").read_text()) == words


def test_a_pin_on_chainer_is_set_aside_and_other_pins_hold(matrix, tmp_path):
    (tmp_path / "my needs.txt").write_text("chainer==1.24.0\nchainercompat\nnumpy==1.23.5\n")
    code = "import chainer; assert chainer.__version__ == '2.1.0'"
    done = matrix("--chainer=2", "-r", "my needs.txt", "--format=json", "--", "python", "-c", code)
    (cell,) = json.loads(done.stdout)["cells"]
    assert (cell["status"], cell["numpy"]) == ("passed", "1.23.5")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--chainer=9", "python"], "unknown Chainer version '9'; try one of 1.24.0"),
        (["--chainer=1", "--python=3.13", "python"], "does not run on Python 3.13; use Python 3.9"),
        (["--chainer=7", "--python=snake", "python"], "no Python 'snake'"),
        (["--chainer=7", "-r", "absent.txt", "python"], "cannot read requirements file"),
        (["--chainer=7", "no-such-command"], "not found in the cell; add its package with --with"),
        (["--chainer=7", sys.executable], "belongs to a Python outside the cell"),
        (["--chainer=7", str(Path(sys.executable).with_name("pytest"))], "outside the cell"),
    ],
)
def test_bad_input(matrix, arguments, message):
    done = matrix(*arguments)
    assert done.returncode == 2
    assert message in done.stderr


def test_no_network(matrix, tmp_path):
    caches = {"CHAINERCOMPAT_CACHE_DIR": str(tmp_path), "UV_CACHE_DIR": str(tmp_path / "uv")}
    done = matrix("--chainer=7", f"--python={sys.executable}", "python", UV_OFFLINE="1", **caches)
    assert done.returncode == 2
    assert "the package index cannot be reached" in done.stderr
    assert not list(tmp_path.rglob("pyvenv.cfg"))


def test_terminating_it_ends_the_cells(tmp_path):
    code = "import os, time; print(os.getpid(), flush=True); time.sleep(600)"
    log = tmp_path / "chainer-2.1.0.log"
    arguments = ["--chainer=2", f"--logs={tmp_path}", "--", "python", "-c", code]
    with subprocess.Popen([*COMMAND, *arguments]) as matrix:
        while matrix.poll() is None and not (log.exists() and log.read_text()):
            time.sleep(0.05)
        matrix.send_signal(signal.SIGTERM)
    assert matrix.returncode == 130
    with pytest.raises(ProcessLookupError):
        os.kill(int(log.read_text()), 0)
