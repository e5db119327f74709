import pytest

from chainercompat.migration.engine.registry import rules
from chainercompat.migration.rules import Applies
from support.migration import migrate_body

# The other files that an example needs.
BESIDE = {"relative-imports": {"__init__.py": "from . import main\n", "layers.py": ""}}


@pytest.mark.parametrize("name", rules())
def test_the_documented_example_is_what_the_rule_does(name):
    rule = rules()[name]
    python = 2 if rule.applies is Applies.PYTHON2 else 3
    migrated = migrate_body(rule.before + "\n", BESIDE.get(name), select=name, from_python=python)
    assert migrated.text.strip() == rule.after.strip()
    assert rule.summary.endswith(".")
    assert rule.explanation
