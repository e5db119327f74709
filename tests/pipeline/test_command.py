import os
import pty
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]
PIN = {"requirements.txt": "numpy\nchainer==1.24.0\n"}


def test_check_writes_nothing_and_passes_once_migrated(here):
    here.write({"a.py": here.OLD})
    run = here.migrate(".", "--check", "--target", "2")
    assert run.status == 1 and here.contents() == {"a.py": here.OLD.encode()}
    assert run.out.endswith("Next: chainercompat migrate . --target=2\n")
    assert [here.migrate(".").status, here.migrate(".", "--check").status] == [0, 0]


@pytest.mark.parametrize("tool", [["git", "apply"], ["patch", "-p1", "--binary"]])
def test_the_diff_is_a_patch(here, tool):
    files = {
        "a b.py": here.OLD.replace("\n", "\r\n"),
        'q"uote.py': here.OLD.rstrip(),
        "日本.py": ("# coding: cp932\n" + here.OLD + "# 表\f\n").encode("cp932"),
        "async.py": here.OLD,
        "empty/async.py": "",
        "empty/other.py": "",
        "run/async.py": here.OLD,
        "z.py": here.OLD,
    }
    here.write({f"{top}/{name}": text for top in ("x", "y") for name, text in files.items()})
    Path("x/run/async.py").chmod(0o755)
    command = [sys.executable, "-m", "chainercompat", "migrate", "x", "--diff"]
    patch = subprocess.run(command, capture_output=True, check=True).stdout
    assert patch.startswith(b"--- ") and here.contents("x") == here.contents("y")
    subprocess.run(tool, input=patch, check=True)
    assert Path("x/run/async_.py").stat().st_mode & 0o100
    here.migrate("y")
    assert here.contents("x") == {k: v for k, v in here.contents("y").items() if k.endswith(".py")}


def test_bad_files_are_named_and_the_others_migrated(here):
    here.write({"src/a.py": here.OLD, "src/bad.py": "import chainer\ndef (:\n"})
    run = here.migrate("src", "gone.py", "--format", "json")
    assert run.status == 2 and here.read("src/a.py") == here.NEW
    assert "src/bad.py:2: " in run.err and "gone.py: no such file" in run.err
    files = {each["path"]: (each["changed"], bool(each["error"])) for each in run.json["files"]}
    failed = dict.fromkeys(["gone.py", "src/bad.py"], (False, True))
    assert files == {"src/a.py": (True, False), **failed}
    (finding,) = run.json["findings"]
    assert (finding["path"], finding["line"], finding["tier"]) == ("src/a.py", 5, "plain")


def test_the_report_leads_with_manual_work(here):
    here.write({"a.py": here.OLD, **PIN})
    run = here.migrate(".")
    lines = run.out.splitlines()
    assert run.status == 1 and lines[1].startswith("requirements.txt:2:1: chainer-pin: ")
    assert "1 file was written for Chainer 1: " in run.out and "\x1b" not in run.out
    assert lines[-2].endswith("1 place to mend by hand.") and lines[-1].startswith("Next: ")


def test_the_report_says_once_that_the_project_now_needs_chainercompat(here):
    here.write({"a.py": here.OLD, "b.py": here.OLD})
    assert "now needs" not in here.migrate(".", "--plain", "--check").out
    assert here.migrate(".").out.count("now needs chainercompat") == 1
    assert "now needs" not in here.migrate(".").out


def test_names_that_numpy_removed_are_reported_once_in_a_cython_file(here):
    old = "# np.int\ncdef np.int_t n\nx = np.zeros(3, np.float)\ny = np.float(1)\n"
    here.write({"a.py": here.NEW, "old.pyx": old, "new.pyx": "cdef np.float32_t x\n"})
    (finding,) = here.migrate(".", "--format", "json").json["findings"]
    assert (finding["path"], finding["line"], finding["tier"]) == ("old.pyx", 2, "manual")
    assert finding["message"].endswith("`np.intp_t` for `np.int_t`, `float` for `np.float`")
    assert here.migrate(".", "--ignore", "numpy-names").status == 0


def test_a_pin_can_be_ignored_like_any_finding(here):
    here.write({"a.py": here.NEW, **PIN})
    assert here.migrate(".", "--ignore", "chainer-pin").status == 0
    here.write({"requirements.txt": "chainer<2  # chainercompat: ignore[chainer-pin]\n"})
    assert here.migrate(".").status == 0


def test_github_annotations_keep_names_as_text(here):
    here.write({"a,b%\n::c.py": here.OLD, "bad.py": "def (", **PIN})
    lines = here.migrate(".", "--check", "--format", "github").out.splitlines()
    assert [line.split(",")[0] for line in lines] == [
        "::error file=bad.py",
        "::notice file=a%2Cb%25%0A%3A%3Ac.py",
        "::warning file=requirements.txt",
    ]


def test_settings_come_from_pyproject_and_flags_win(here):
    table = '[tool.chainercompat]\ntarget = 2\nexclude = ["b.py"]\n'
    data = "import chainer\n\nchainer.Variable(x).data\n"
    here.write({"pyproject.toml": table, "a.py": data, "b.py": here.OLD})
    assert here.would_change(".") == []
    assert here.would_change(".", "--target", "7") == ["a.py"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("targt = 2", "did you mean 'target'"),
        ("target = 3", "target must be one of 2, 7"),
        ("plain = 1", "plain must be one of true, false"),
        ("select = 'x'", "list of strings"),
        ("ignore = ['chainer-pim']", "did you mean 'chainer-pin'"),
        ("target =", "line 2"),
    ],
)
def test_a_bad_setting_stops_the_run(here, line, cause):
    here.write({"pyproject.toml": f"[tool.chainercompat]\n{line}\n", "a.py": here.OLD})
    run = here.migrate(".")
    assert run.status == 2 and "pyproject.toml" in run.err and cause in run.err
    assert here.read("a.py") == here.OLD


@pytest.mark.parametrize("flags", [["--select", "nope"], ["--undo", "--check"], ["--out", "a.py"]])
def test_bad_flags_stop_the_run(here, flags):
    here.write({"a.py": here.OLD})
    assert here.migrate(".", *flags).status == 2
    assert here.contents() == {"a.py": here.OLD.encode()}


def test_a_terminal_gets_colour_and_names_stay_text(here):
    here.write({"[red]\x1b.py": here.OLD})
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "chainercompat", "migrate", "."]
    subprocess.run(command, stdout=terminal, env={**os.environ, "TERM": "xterm", "NO_COLOR": ""})
    shown = os.read(screen, 10_000).decode()
    os.close(screen), os.close(terminal)
    assert "\x1b[1;32mMigrated" in shown and "[red]\\x1b.py" in shown


def test_rules_lists_and_explains(here):
    assert "chainer-pin" in here.command("rules").out
    assert "Before:" in here.command("rules", "use-cudnn").out
    assert here.command("rules", "nope").status == 2


def test_the_rules_page_is_current():
    tool = runpy.run_path(str(REPOSITORY / "tools" / "write_rules_page.py"))
    assert tool["PAGE"].read_text("utf-8") == tool["page"](), "run tools/write_rules_page.py"


def test_libcst_runs_the_rules_with_the_facts_of_the_project(here):
    user = "from names import G\n\nG.relu(x, use_cudnn=True)\n"
    here.write({"names.py": "import chainer.functions as G\n", "user.py": user})
    tool = [sys.executable, "-m", "libcst.tool", "codemod", "-x"]
    command = [*tool, "chainercompat.migration.codemod.Migrate", "--no-format", "user.py"]
    subprocess.run(command, check=True)
    assert here.read("user.py") == user.replace(", use_cudnn=True", "")


def test_a_cython_file_is_read_by_its_imports_and_without_its_strings(here):
    old = 'cimport numpy as n\n"""n.int"""\nx = n.product(np.float)\n'
    ignored = "x = np.int  # chainercompat: ignore[numpy-names]\n"
    here.write({"a.py": here.NEW, "old.pyx": old, "ignored.pxi": ignored})
    (finding,) = here.migrate(".", "--format", "json").json["findings"]
    assert (finding["path"], finding["line"], finding["column"]) == ("old.pyx", 3, 5)
    assert finding["message"].endswith("write `n.prod` for `n.product`")


def test_one_cause_is_one_entry_and_the_json_has_every_place(here):
    patches = "import chainer.links as L\n" + "L.Linear.__call__ = print\n" * 100
    here.write({"a.py": patches, "b.py": patches})
    entry = here.migrate(".", "--from", "1").out.partition("\n\n")[0].splitlines()[1:]
    assert entry[0].startswith("a.py:2:1: patched-chainer: ")
    assert entry[1:] == [
        "    also at a.py:3, 4, 5, 6, 7, 8, 9, 10, and 91 more",
        "    also at b.py:2, 3, 4, 5, 6, 7, 8, 9, and 92 more",
    ]
    assert len(here.migrate(".", "--from", "1", "--format", "json").json["findings"]) == 200
