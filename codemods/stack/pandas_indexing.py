"""Keep up with how pandas reads and writes a table's cells.

pandas 1.0 removed `.ix`, which took labels, or positions where the labels were no integers. Since
pandas 3.0, `table['a'][0] = 1` silently leaves the table as it was.
"""

from __future__ import annotations

import ast

from chainercompat.migration.api.libraries import PANDAS
from chainercompat.migration.queries.library_use import may_be_member_of, uses_library
from chainercompat.migration.queries.provenance import comes_from
from chainercompat.migration.queries.syntax import last_name
from chainercompat.migration.rules import (
    Applies,
    File,
    Fix,
    Manual,
    Ref,
    Rename,
    Replace,
    Results,
    Rule,
    call_of,
)

rule = Rule(
    before="import pandas as pd\nprices = pd.read_csv(path).ix[:, 'price']",
    after="import pandas as pd\nprices = pd.read_csv(path).loc[:, 'price']",
    applies=Applies.ALWAYS,
)

_INDEXERS = ("loc", "iloc", "ix", "at", "iat")


@rule.attributes("ix")
def mixed_indexer(node: ast.Attribute, file: File) -> Results:
    subscript = file.parent(node)
    is_indexed = isinstance(subscript, ast.Subscript) and subscript.value is node
    if not is_indexed or not may_be_member_of(node, PANDAS, file) or _is_own_attribute(file):
        return
    message = "pandas 1.0 removed `.ix`"
    if _is_by_label(subscript.slice, file):
        yield Fix(node, message, Rename(node, "loc"))
    else:
        edit = Replace(node, call_of(Ref("chainercompat.old_pandas.ix"), node.value))
        yield Fix(node, f"{message}; `.loc` takes labels and `.iloc` positions", edit)


def _is_own_attribute(file: File) -> bool:
    return any(isinstance(node.ctx, ast.Store) for _, node in file.project.attributes("ix"))


def _is_by_label(key: ast.expr | None, file: File) -> bool:
    if isinstance(key, (ast.Tuple, ast.List)):
        return all(_is_by_label(each, file) for each in key.elts)
    if isinstance(key, ast.Slice):
        return _is_by_label(key.lower, file) and _is_by_label(key.upper, file)
    return key is None or isinstance(key, ast.Compare) or file.is_a(key, "builtins.str")


@rule.nodes(ast.Module)
def chained_assignments(_: ast.Module, file: File) -> Results:
    for node in file.nodes(ast.Subscript) if uses_library(file.project, PANDAS) else ():
        if isinstance(node.ctx, ast.Store) and _is_in_a_column(node, file):
            advice = "write `table.loc[row, column] = value`"
            yield Manual(node, f"since pandas 3.0, this leaves the table as it was; {advice}")


def _is_in_a_column(cell: ast.Subscript, file: File) -> bool:
    column = cell.value
    if isinstance(column, ast.Attribute) and last_name(column) in _INDEXERS:
        column = column.value
    if not isinstance(column, ast.Subscript) or not file.is_a(column.slice, "builtins.str"):
        return False
    return comes_from(column.value, file, "pandas")
