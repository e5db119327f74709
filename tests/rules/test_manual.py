"""The rules that docs/adding-a-rule.md shows work, and the queries that it lists exist."""

import importlib
import re
import sys
from pathlib import Path

import pytest

from chainercompat.migration.engine.registry import rules
from chainercompat.migration.pipeline import Migration
from support.migration import body_of, example_project, migrate
from support.oracle import write_files

MANUAL = (Path(__file__).parents[2] / "docs/adding-a-rule.md").read_text()
SHOWN = re.findall(r"In `codemods/(\w+)/(\w+)\.py`:\n\n```python\n(.*?)```", MANUAL, re.DOTALL)
EXAMPLES = {stem: (topic, source) for topic, stem, source in SHOWN}
QUERIES = re.findall(r"^\| `(\w+)` \| [^|]+ \| (`.*`) \|$", MANUAL, re.MULTILINE)


@pytest.fixture
def add_rule(tmp_path, monkeypatch):
    """Puts a rule's file where the registry scans, for one test."""

    def add(stem):
        topic, source = EXAMPLES[stem]
        known = rules()
        package = importlib.import_module(f"chainercompat.codemods.{topic}")
        write_files(tmp_path / topic, {f"{stem}.py": source})
        monkeypatch.setattr(package, "__path__", [*package.__path__, str(tmp_path / topic)])
        rule = rules.__wrapped__()[stem.replace("_", "-")]
        del sys.modules[f"{package.__name__}.{stem}"]
        monkeypatch.setitem(known, rule.name, rule)
        return rule

    return add


def test_every_block_of_python_is_an_example():
    assert len(EXAMPLES) == MANUAL.count("```python") > 1


@pytest.mark.parametrize("stem", [stem for stem in EXAMPLES if stem != "shell_python"])
def test_a_rule_does_what_its_example_shows(add_rule, stem):
    rule = add_rule(stem)
    files, options = example_project(rule)
    assert body_of(migrate(files, select=rule.name, **options).text).strip() == rule.after
    assert rule.after != rule.before


def test_the_rule_for_shell_scripts_reports_one(add_rule, tmp_path):
    rule = add_rule("shell_python")
    script = "# python2 once\n  python2 train.py\npython2 old.py  # chainercompat: ignore\n"
    write_files(tmp_path / "src", {"train.py": "import chainer\n", "run.sh": script})
    result = Migration([tmp_path / "src"], {"select": [rule.name]}).preview()
    found = [(file.path.name, each.location) for file in result.files for each in file.findings]
    assert [(name, at.line, at.column) for name, at in found] == [("run.sh", 2, 3)]


def test_the_listed_queries_exist():
    assert len(QUERIES) > 5
    for name, listed in QUERIES:
        module = importlib.import_module(f"chainercompat.migration.queries.{name}")
        assert [each for each in re.findall(r"\w+", listed) if not hasattr(module, each)] == []
