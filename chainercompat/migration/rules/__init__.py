"""Everything that a rule needs, in one place. See docs/adding-a-rule.md."""

from chainercompat.migration.editing.code import Code, Part, Quoted, Ref, call_of, negation, shim
from chainercompat.migration.editing.edits import (
    AddParameter,
    Edit,
    Insert,
    Line,
    MoveImport,
    Rename,
    Replace,
    ReplaceOperator,
    ReplaceStatement,
    Wrap,
)
from chainercompat.migration.rules.files import Call, File, Files
from chainercompat.migration.rules.rule import (
    Applies,
    Fallback,
    Fix,
    Manual,
    Note,
    Results,
    Rule,
    Todo,
)
from chainercompat.migration.rules.text_files import ManualAt, TextFile

__all__ = [
    "AddParameter",
    "Applies",
    "Call",
    "Code",
    "Edit",
    "Fallback",
    "File",
    "Files",
    "Fix",
    "Insert",
    "Line",
    "Manual",
    "ManualAt",
    "MoveImport",
    "Note",
    "Part",
    "Quoted",
    "Ref",
    "Rename",
    "Replace",
    "ReplaceOperator",
    "ReplaceStatement",
    "Results",
    "Rule",
    "TextFile",
    "Todo",
    "Wrap",
    "call_of",
    "negation",
    "shim",
]
