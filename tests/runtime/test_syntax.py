"""The cells of the old Chainers run our oldest Python, whose grammar ruff only approximates."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("folder", ["chainercompat", "codemods", "benchmarks", "tools"])
def test_every_module_compiles_on_this_python(folder):
    paths = list((ROOT / folder).rglob("*.py"))
    assert paths
    for path in paths:
        compile(path.read_bytes(), str(path), "exec")
