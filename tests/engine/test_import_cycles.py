"""No module of the tool imports itself, however indirectly."""

import ast
import graphlib
from pathlib import Path

import pytest

from chainercompat import migration


def imports_of_modules(folder, package):
    """Imports under `TYPE_CHECKING` and inside functions count like any other."""
    paths = {
        ".".join([package, *path.relative_to(folder).with_suffix("").parts]): path
        for path in folder.rglob("*.py")
    }
    paths = {name.removesuffix(".__init__"): path for name, path in paths.items()}
    graph = {name: set() for name in paths}
    for name, path in paths.items():
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                graph[name] |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{name} imports relatively"
                members = (f"{node.module}.{alias.name}" for alias in node.names)
                graph[name] |= {each if each in paths else node.module for each in members}
    return graph


def assert_no_cycle(folder, package):
    graphlib.TopologicalSorter(imports_of_modules(folder, package)).prepare()


def test_migration_has_no_import_cycle():
    assert_no_cycle(Path(migration.__file__).parent, migration.__name__)


def test_a_cycle_through_a_function_and_type_checking_is_found(tmp_path):
    (tmp_path / "a.py").write_text("def f():\n    from top import b\n")
    (tmp_path / "b.py").write_text("if TYPE_CHECKING:\n    from top.a import f\n")
    with pytest.raises(graphlib.CycleError):
        assert_no_cycle(tmp_path, "top")
