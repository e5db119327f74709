"""The tool and the run time never import each other."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[1]
TOOL = ("cli", "codemods", "environments", "migration", "verify")
RUN_TIME = (
    "async_",
    "export",
    "py2",
    "repairs",
    "saved",
    "scipy_misc",
    "shims",
    *(f"v{n}" for n in range(1, 7)),
)
RUN_TIME += ("old_chainercv", "old_numpy", "old_pandas", "old_pillow")
NEITHER = ("__init__", "__main__", "cache_folder", "errors", "python2_hashing", "runner")
TOOL_LIBRARIES = ("filelock", "fissix", "libcst", "pathspec", "rich", "uv")
RUN_TIME_LIBRARIES = ("chainer", "cupy", "h5py", "numpy")
# It runs inside the user's program.
PROBE = REPOSITORY / "chainercompat/verify/probe"
# `convert`, `doctor` and `export` work on the run time, and load no Chainer to do so.
BRIDGES = {("convert.py", "saved"), ("export.py", "export"), ("health.py", "repairs")}
# `verify` reads arrays in a process of their own, in one of its environments.
BRIDGES |= {("reader.py", "numpy"), ("reader.py", "h5py")}


def files_of(part):
    path = REPOSITORY / ("codemods" if part == "codemods" else f"chainercompat/{part}")
    files = list(path.rglob("*.py")) or [path.with_suffix(".py")]
    return [file for file in files if not file.is_relative_to(PROBE)]


def imports_of(file):
    """The libraries, and the parts of chainercompat, that the file imports anywhere."""
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and not node.level:
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            continue
        yield from (name.removeprefix("chainercompat.").partition(".")[0] for name in names)


def test_every_part_has_its_side():
    parts = {path.stem for path in (REPOSITORY / "chainercompat").glob("*.py")}
    parts |= {path.parent.name for path in (REPOSITORY / "chainercompat").glob("*/__init__.py")}
    assert parts | {"codemods"} == {*TOOL, *RUN_TIME, *NEITHER}


@pytest.mark.parametrize(
    ("half", "foreign"),
    [(TOOL, RUN_TIME + RUN_TIME_LIBRARIES), (RUN_TIME, (*TOOL, *TOOL_LIBRARIES, "runner"))],
    ids=["tool", "run time"],
)
def test_a_half_does_not_import_the_other(half, foreign):
    crossings = [
        (str(file), name)
        for part in half
        for file in files_of(part)
        for name in imports_of(file)
        if name in foreign and (file.name, name) not in BRIDGES
    ]
    assert crossings == []


def test_migrating_loads_neither_numpy_nor_the_users_code(tmp_path):
    source = "open('ran', 'w')\nimport chainer.functions as F\nF.relu(x, use_cudnn=True)\n"
    (tmp_path / "net.py").write_text(source)
    program = (
        "import sys; from chainercompat.cli import main; assert main(['migrate', '.']) == 0; "
        f"assert not {{'net', *{RUN_TIME_LIBRARIES}}} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
    assert "use_cudnn" not in (tmp_path / "net.py").read_text()
    assert not (tmp_path / "ran").exists()
