"""Finds the backward passes."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from chainercompat.migration.rules.files import File


def backward_calls(file: File) -> Iterator[tuple[ast.Call, ast.expr]]:
    """Each `y.backward()` of a Variable, with its `y`."""
    for node in file.attributes("backward"):
        call = file.parent(node)
        if file.is_called(node) and len(call.args) < 2 and file.may_be_variable(node.value):
            yield call, node.value
