import pytest

from chainercompat.migration.engine.registry import rules
from support.migration import body_of, example_project, migrate


@pytest.mark.parametrize("name", rules())
def test_the_documented_example_is_what_the_rule_does(name):
    rule = rules()[name]
    files, options = example_project(rule)
    assert body_of(migrate(files, select=name, **options).text).strip() == rule.after.strip()
    assert rule.summary.endswith(".")
    assert rule.explanation
