import json
import os
import subprocess

from chainercompat.repairs.table import REPAIRS
from support.oracle import python_of


def python(stack, code, **variables):
    return subprocess.run(
        [python_of(stack), "-c", code],
        env={**os.environ, **variables},
        capture_output=True,
        text=True,
    )


def test_start_up_loads_nothing_but_the_hook():
    code = "import sys; print([m for m in sys.modules if m.startswith(('chainer', 'numpy'))])"
    assert python("today", code).stdout == "[]\n"


def test_the_switch_turns_the_repairs_off_even_after_they_were_used():
    assert python("today", "import chainer").returncode == 0
    assert "sctypes" in python("today", "import chainer", CHAINERCOMPAT_REPAIR="0").stderr


def test_importing_the_package_is_enough_without_the_pth_file():
    code = """
import sys, _chainercompat_startup as startup
sys.meta_path.remove(startup.WaitForChainer)
import chainercompat, chainer
"""
    assert python("today", code).stderr == ""


def test_numpy_and_the_standard_library_are_left_as_they_were():
    code = """
import multiprocessing, sys, chainer, chainer.testing, numpy
print(hasattr(numpy, "sctypes"), hasattr(numpy, "float"), "pkg_resources" in sys.modules)
print(multiprocessing.get_start_method(allow_none=True))
"""
    assert python("today", code).stdout.split() == ["False", "False", "False", "None"]


def test_a_spawned_worker_is_repaired():
    code = """
import multiprocessing
with multiprocessing.get_context("spawn").Pool(1) as pool:
    print(pool.apply(eval, ["__import__('chainer').__version__"]))
"""
    assert python("today", code).stdout == "7.8.1\n"


def test_every_edit_finds_its_place_in_chainer_7_and_keeps_the_lines():
    code = """
import importlib.util, json, re
from chainercompat.repairs.table import REPAIRS
from pathlib import Path

root = Path(importlib.util.find_spec("chainer").origin).parents[1]
results = []
for repair in REPAIRS:
    for module in repair.modules:
        source = (root / repair.package / module.replace(".", "/")).with_suffix(".py").read_text()
        for pattern, replacement in repair.edits.items():
            edited = re.sub(pattern, replacement, source, flags=re.MULTILINE)
            compile(edited, module, "exec")
            same_lines = edited.count("\\n") == source.count("\\n")
            results.append([repair.name, edited != source, same_lines])
print(json.dumps(results))
"""
    results = json.loads(python("today", code).stdout)
    assert {name for name, _, _ in results} == {repair.name for repair in REPAIRS}
    assert [name for name, found, _ in results if not found] == []
    assert [name for name, _, same_lines in results if not same_lines] == ["caffe-protobuf"]
