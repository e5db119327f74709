"""The analysis skips statements whose inputs are unchanged. That must not change what it finds."""

import ast
from pathlib import Path

import pytest

from chainercompat.migration import sources
from chainercompat.migration.inference.facts import Facts
from chainercompat.migration.inference.scopes import ParsedModule
from chainercompat.migration.inference.statements import Interpreter

CASES = Path(__file__).parent.parent / "cases"

LATE_CLASS = """\
import chainer

def show():
    x = chainer.Variable(1) if chainer else 1
    if isinstance(x, Kinds.variable):
        print(x)

class Kinds:
    pass

def configure():
    Kinds.variable = chainer.Variable
"""


def inferred(root):
    paths = sorted(root.rglob("*.py"))
    modules = [ParsedModule(path, sources.read(path).tree, False) for path in paths]
    facts = Facts(modules, root)
    return [
        (module.path.name, node.lineno, node.col_offset, sorted(map(repr, facts.values(node))))
        for module in modules
        for node in ast.walk(module.tree)
        if isinstance(node, ast.expr)
    ]


def assert_same_without_shortcuts(root, monkeypatch):
    quick = inferred(root)
    monkeypatch.setattr(Interpreter, "refresh", lambda self, memos: False)
    monkeypatch.setattr(Interpreter, "_memoized", lambda self, node, step: step(self, node))
    assert quick == inferred(root) != []


@pytest.mark.parametrize("case", sorted(path.name for path in CASES.iterdir() if path.is_dir()))
def test_programs(case, monkeypatch):
    assert_same_without_shortcuts(CASES / case, monkeypatch)


def test_a_class_that_is_known_late_still_narrows(tmp_path, monkeypatch):
    (tmp_path / "main.py").write_text(LATE_CLASS)
    assert_same_without_shortcuts(tmp_path, monkeypatch)
