"""The names that the edits use, and the code that they leave alone."""

from __future__ import annotations

import ast

from chainercompat.migration.rules import File, Ref
from chainercompat.migration.sources.switches import is_version_switch


def py2(name: str) -> Ref:
    return Ref(f"chainercompat.py2.{name}")


def builtin(name: str) -> Ref:
    return Ref(f"builtins.{name}")


def serves_both(node: ast.AST, file: File) -> bool:
    """Whether the author has already dealt with the two Pythons here."""
    return any(map(is_version_switch, file.ancestors(node)))
