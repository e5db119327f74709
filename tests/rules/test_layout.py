import ast
from pathlib import Path

from chainercompat import codemods


def test_no_topic_imports_from_another():
    files = sorted(Path(codemods.__file__).parent.glob("*/*.py"))
    reached = {
        (file.name, node.module)
        for file in files
        for node in ast.parse(file.read_text()).body
        if isinstance(node, ast.ImportFrom) and node.level == 2
    }
    assert reached
    assert [pair for pair in reached if not pair[1].startswith("_shared.")] == []
