"""What a file imports, for deciding where a project ends before it is analysed."""

from __future__ import annotations

import ast
from pathlib import Path

from chainercompat.migration import sources


def imported_paths(tree: ast.Module) -> set[str]:
    """`a.b` for `import a.b` and for `from a import b`. A relative one starts with a dot."""
    found = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            home = f"{'.' * node.level}{node.module or ''}"
            found |= {f"{home}.{alias.name}" for alias in node.names}
    return found


def paths_imported_by(path: Path) -> set[str]:
    try:
        return imported_paths(sources.read(path).tree)
    except sources.SourceError:  # Reported when the file is read for its own sake.
        return set()


def may_import(path: Path, names: set[str]) -> bool:
    """False if the file surely imports none of `names`. It is much quicker than parsing."""
    try:
        data = path.read_bytes() if path.is_file() else b""
    except OSError:
        return False
    return any(not name.isascii() or name.encode() in data for name in names)
