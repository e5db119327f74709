"""Any case, saved in any form, migrates to the same program, and only once."""

import ast
import codecs
import functools
import random
import re
from pathlib import Path

import pytest

from chainercompat.migration import sources
from chainercompat.migration.engine.analysed_project import Engine
from chainercompat.migration.model import Options
from support.forms import notebook

CASES = Path(__file__).parents[1] / "cases"
NAMES = sorted(path.parent.name for path in CASES.glob("*/main.py"))
ENCODINGS = {"utf-8": "語", "shift_jis": "表", "cp932": "①", "euc-jp": "語", "latin-1": "é"}


def migrate(files, root, recorded=None):
    documents = [sources.load(path, data) for path, data in files.items()]
    engine = Engine(documents, root, Options(), recorded or {})
    return {each.path: engine.migrate(each).data for each in documents}, engine.eras


def program(path, data):
    """The statements of a file, less the magics of a notebook."""
    statements = sources.load(path, data).tree.body
    dumps = [ast.dump(each) for each in statements if ast.unparse(each) != "get_ipython()"]
    # `resaved` also re-indents the lines of long strings.
    return [re.sub(r"(?<=\\n)( |\\t)+", "", dump) for dump in dumps]


@functools.cache
def clean(name):
    files = {path: path.read_bytes() for path in sorted((CASES / name).rglob("*.py"))}
    return files, migrate(files, CASES / name)[0]


def resaved(data, rng):
    encoding = rng.choice(list(ENCODINGS))
    unit = rng.choice(["    ", "  ", "\t"])
    text = re.sub(r"(?m)^(    )+", lambda found: unit * (len(found[0]) // 4), data.decode())
    text = text.replace("\n\n\n", rng.choice(["\n\n\n", "\n\f\n", "\n\n\f"]))
    lines = f"# coding: {encoding}\n# {ENCODINGS[encoding]}\n{text}".split("\n")[:-1]
    ends = rng.choice([["\n"], ["\r\n"], ["\r"], ["\n", "\r\n"]])
    data = "".join(line + rng.choice(ends) for line in lines).encode(encoding)
    mark = codecs.BOM_UTF8 if encoding == "utf-8" else b""
    return mark + rng.choice([data, data.rstrip(b"\r\n")])


@pytest.mark.parametrize("name", NAMES)
def test_a_resaved_case(name):
    files, expected = clean(name)
    rng = random.Random(name)
    saved = {path: resaved(data, rng) for path, data in files.items()}
    migrated, eras = migrate(saved, CASES / name)
    for path, data in migrated.items():
        assert program(path, data) == program(path, expected[path])
        assert data.splitlines()[:2] == saved[path].splitlines()[:2]
        assert data.endswith((b"\r", b"\n")) == saved[path].endswith((b"\r", b"\n"))
        for mark in (b"\r", b"\n", b"\t", b"\f"):
            assert (mark in data) == (mark in saved[path])
    assert migrate(migrated, CASES / name, eras)[0] == migrated


@pytest.mark.parametrize("name", NAMES)
def test_a_case_as_a_notebook(name):
    files, expected = clean(name)
    script = CASES / name / "main.py"
    path = script.with_suffix(".ipynb")
    cells = re.split(r"\n\n\n(?=\S)", files[script].decode())
    saved = {other: data for other, data in files.items() if other != script}
    version = random.Random(name).choice([3, 4])
    saved[path] = notebook(["%matplotlib inline", *cells], version, kernel="python")
    migrated, eras = migrate(saved, CASES / name)
    assert program(path, migrated[path]) == program(script, expected[script])
    assert migrate(migrated, CASES / name, eras)[0] == migrated
