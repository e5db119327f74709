"""New comments and new names for variables change no edit and no finding.

`DISGUISES=20` tries more seeds.
"""

import ast
import os
import random
import re
from pathlib import Path

import pytest

from chainercompat.migration.engine.registry import rules
from support.disguises import disguise
from support.migration import example_project, migrate_once

CASES = sorted(path.parent for path in Path(__file__).parents[1].glob("cases/*/expected.json"))
SEEDS = range(int(os.environ.get("DISGUISES", "4")))


def code_of(text, names):
    """Its imports and its other lines, without comments, layout or the spelling of `names`."""
    tree = ast.parse(text)
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id in names:
            node.id = "_"
        elif isinstance(node, ast.arg) and node.arg in names:
            node.arg = "_"
        elif isinstance(node, (ast.Global, ast.Nonlocal)):
            node.names = ["_"]
    # A new name joins an import only if that has no comment.
    imports = [node for node in tree.body if isinstance(node, ast.ImportFrom)]
    imported = {f"{node.module}: {ast.unparse(alias)}" for node in imports for alias in node.names}
    tree.body = [node for node in tree.body if node not in imports]
    return [*sorted(imported), *ast.unparse(tree).split("\n")]


def findings_of(outcome, lines, names):
    """A message may quote a variable, so those words are left out."""
    found = set()
    for each in outcome.findings:
        words = [word for word in re.findall(r"\w+", each.message) if word not in names]
        found.add((lines[each.location.line - 1], each.rule, each.tier.value, " ".join(words)))
    return sorted(found)


def assert_only_meaning_decides(files, label, **options):
    expected = migrate_once(files, **options)
    for seed in SEEDS:
        disguised = disguise(files, random.Random(f"{label} {seed}"), suggestive=seed > 0)
        got = migrate_once({name: each.text for name, each in disguised.items()}, **options)
        for name, each in disguised.items():
            names = {*each.new_names, *each.new_names.values()}
            unmoved = range(1, len(each.lines))
            old, new = expected[name], got[name]
            assert code_of(new.text, names) == code_of(old.text, names), (seed, name)
            assert findings_of(new, each.lines, names) == findings_of(old, unmoved, names), seed
            assert new.notes == old.notes


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_a_case(case):
    paths = sorted(case.rglob("*.py"))
    files = {path.relative_to(case).as_posix(): path.read_text("utf-8") for path in paths}
    assert_only_meaning_decides(files, case.name)


@pytest.mark.parametrize("name", rules())
def test_the_example_of_a_rule(name):
    files, options = example_project(rules()[name])
    assert_only_meaning_decides(files, name, **options)


def test_a_disguise_renames_variables_and_nothing_else():
    source = "def f(a, b=1):\n    c = a.c + g(c=b)\n    return c\nf(1, b=2)\n"
    disguised = disguise({"main.py": source}, random.Random(0), suggestive=True)["main.py"]
    assert disguised.new_names.keys() == {"a", "c", "g"}
    new_names = disguised.new_names.values()
    assert code_of(disguised.text, new_names) == code_of(source, {"a", "c", "g"})
    assert code_of(disguised.text, ()) != code_of(source, ())
    assert "pandas" in disguised.text
