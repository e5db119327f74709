"""What the manual of a release told users to import keeps importing."""

import importlib

import pytest

from chainercompat.migration.project.settings import rules_named

DOCUMENTED = {
    "codemod": "Migrate",
    "pipeline": "Migration",
    "project": "Project kept_originals load_project",
    "api": "release",
    "rules": "Applies Call Code Fallback File Fix Insert Manual MoveImport Note Quoted Ref Rename "
    "Replace ReplaceOperator ReplaceStatement Results Rule Todo Wrap call_of shim",
    "rules.nodes": "last_name method_name argument literal is_repeatable",
    "rules.surroundings": "taker method_call loops_around is_in_isinstance",
    "rules.variables": "reads uses occurrences latest_assignment",
    "rules.functions": "callers argument_for is_method_of",
    "analysis.values": "UNKNOWN FOREIGN",
    "analysis.externals": "Object",
    "analysis.kinds": "",
    "analysis.containers": "",
    "analysis.definitions": "",
    "analysis.models": "",
}


@pytest.mark.parametrize(("path", "names"), DOCUMENTED.items())
def test_a_documented_path_has_its_names(path, names):
    module = importlib.import_module(f"chainercompat.migration.{path}")
    assert [name for name in names.split() if not hasattr(module, name)] == []


def test_a_former_path_gives_the_same_objects():
    from chainercompat.migration.analysis.values import UNKNOWN
    from chainercompat.migration.inference import values

    assert UNKNOWN is values.UNKNOWN


def test_a_module_that_never_existed_is_still_missing():
    with pytest.raises(ModuleNotFoundError):
        importlib.import_module("chainercompat.migration.analysis.nothing")


def test_a_rule_that_moved_is_selected_by_its_released_topic_too():
    assert "image-resizing" in rules_named(["python2"]) & rules_named(["stack"])
