"""Each side shows its Python, its Chainer and that it ran its own code."""

import os
import subprocess
import sys

import pytest

from support import oracle
from support.command import chainercompat, verify
from support.oracle import program, write_files

TRAIN = program("""
    def main():
        print(float(L.LSTM(2, 2).upward.b.data.sum()))
""")
PACKAGE = {"kit/__init__.py": "", "kit/cli.py": TRAIN}
MANIFESTS = {
    "setup.py": "from setuptools import setup\n"
    "scripts = ['train = kit.cli:main']\n"
    "setup(name='kit', entry_points={'console_scripts': scripts})\n",
    "setup.cfg": "[options.entry_points]\nconsole_scripts =\n  train = kit.cli:main\n",
    "pyproject.toml": "[project.scripts]\ntrain = 'kit.cli:main'\n",
}


@pytest.fixture
def installed_script(tmp_path, monkeypatch):
    """What installing the project into the user's own environment leaves on the PATH."""
    script = tmp_path / "bin/train"
    lines = [f"#!{oracle.python_of('today')}", "import sys", f"sys.path.append('{tmp_path}/src')"]
    write_files(script.parent, {"train": "\n".join([*lines, "from kit.cli import main", "main()"])})
    script.chmod(0o755)
    monkeypatch.setenv("PATH", f"{script.parent}{os.pathsep}{os.environ['PATH']}")
    return script


@pytest.mark.parametrize("manifest", MANIFESTS)
def test_an_entry_point_runs_inside_each_side(tmp_path, installed_script, manifest):
    files = {**PACKAGE, manifest: MANIFESTS[manifest], "go.sh": "train"}
    verdict = verify(tmp_path, files, port=files, command=("sh", "go.sh"))
    assert (verdict["first_difference"]["original"], verdict["status"]) == ("0.0", 1)
    chainers = [side["chainer"] for side in verdict["sides"].values()]
    assert chainers == ["1.24.0", "7.8.1"]


def test_an_installed_script_runs_the_original_after_migrating(tmp_path, installed_script):
    write_files(tmp_path / "src", PACKAGE)
    chainercompat("migrate", tmp_path / "src", "--from=1")
    assert verify(tmp_path, {}, command=(str(installed_script),))["verdict"] == "same"
    cli = tmp_path / "src/kit/cli.py"
    cli.write_text(cli.read_text().replace("forget_bias_init=0", "forget_bias_init=2"))
    assert verify(tmp_path, {}, command=("train",))["verdict"] == "different"


@pytest.mark.parametrize(
    ("script", "complaint"),
    [
        ("train", "not the side's own"),
        ("python -c 'import kit.cli'; PYTHONPATH= train", "not the side's own"),
        ("python -E -c 'from kit.cli import main; main()'", "not the side's own"),
        (f"python plain.py; {sys.executable} plain.py", "not on the side's Python"),
        ("echo 1", "never started the side's own Python"),
        ("python -c 'print(1)'", "ran no code from"),
    ],
)
def test_what_escapes_is_no_verdict(tmp_path, installed_script, script, complaint):
    files = {**PACKAGE, "plain.py": "print(1)", "go.sh": script}
    verdict = verify(tmp_path, files, command=("sh", "go.sh"))
    assert (verdict["verdict"], verdict["status"]) == ("unproven", 2)
    assert complaint in verdict["summary"]


@pytest.mark.parametrize("isolation", [None, "copy"])
def test_a_port_may_not_run_the_originals_code(tmp_path, isolation):
    main = "import sys\nsys.path.insert(0, '../src')\nimport net\nprint(net.size)"
    files = {"main.py": main, "net.py": "size = 1"}
    verdict = verify(tmp_path, files, port={**files, "net.py": "size = 2"}, isolation=isolation)
    assert verdict["verdict"] == "unproven"
    assert "run for the port" in verdict["summary"] and "the other side's" in verdict["summary"]


def test_the_pythonpath_leads_into_each_side(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "src/lib"))
    files = {"main.py": "import net\nprint(net.size)", "lib/net.py": "size = 1"}
    assert verify(tmp_path, files, port={**files, "lib/net.py": "size = 2"})["status"] == 1


def test_another_chainer_on_the_path_is_no_verdict(tmp_path, monkeypatch):
    write_files(tmp_path / "other", {"chainer/__init__.py": "__version__ = '9'"})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "other"))
    verdict = verify(tmp_path, "import chainer\nprint(1)")
    assert verdict["status"] == 2 and "found Chainer 9" in verdict["summary"]


@pytest.mark.parametrize("is_one_project", [True, False])
def test_the_original_never_runs_migrated_code_from_beside_it(tmp_path, is_one_project):
    main = "import sys\nsys.path.append('..')\nfrom kit.cli import main\nmain()"
    write_files(tmp_path, {**PACKAGE, "src/main.py": "import chainer\n" + main})
    if is_one_project:
        subprocess.run(["git", "init", "-q", tmp_path], check=True)
    chainercompat("migrate", tmp_path / "kit", "--from=1")
    verdict = verify(tmp_path, {})
    assert verdict["verdict"] == ("same" if is_one_project else "unproven"), verdict


def test_the_program_sets_chainer_up_before_it_is_imported(tmp_path):
    main = """\
import os
os.environ['CHAINER_TYPE_CHECK'] = '0'
import chainer, numpy
print(chainer.functions.tanh(numpy.zeros(1, 'i')).data)
"""
    assert verify(tmp_path, main)["verdict"] == "same"
