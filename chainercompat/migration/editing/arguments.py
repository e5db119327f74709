"""Combines the argument edits of one call into a plan for its argument list."""

from __future__ import annotations

import ast
from typing import NamedTuple

from chainercompat.migration.editing import plain_lists
from chainercompat.migration.editing.code import Part
from chainercompat.migration.editing.edits import EditArgument
from chainercompat.migration.editing.source import Source


class Plan(NamedTuple):
    """The first four are the arguments of `comma_lists.edit_arguments`."""

    skeleton: str
    keywords: tuple[str | None, ...]
    added: tuple[str, ...]
    gap: str
    values: list[Part]  # By placeholder.

    def layout(self) -> str:
        """The edited skeleton."""
        plan = self.skeleton, self.keywords, self.added, self.gap
        if edited := plain_lists.edit_arguments(*plan):
            return edited
        from chainercompat.migration.editing import comma_lists

        return comma_lists.edit_arguments(*plan)


def plan_arguments(
    source: Source, call: ast.Call, edits: list[EditArgument], start: int, end: int
) -> Plan:
    slots = max((edit.slots for edit in edits), key=len)
    given = [
        (
            slots[index] if index < len(slots) else None,
            node.value if isinstance(node, ast.Starred) else node,
            True,
        )
        for index, node in enumerate(call.args)
    ]
    given += [(keyword.arg, keyword.value, False) for keyword in call.keywords]
    given.sort(key=lambda argument: source.start(argument[1]))

    dropped = {edit.name for edit in edits if edit.drop}
    codes = {edit.name: edit.code for edit in edits if edit.code is not None}
    renamed = {edit.name: edit.keyword for edit in edits if edit.keyword}
    keywords: list[str | None] = []
    values: list[Part] = []
    has_slid = False
    for name, node, is_positional in given:
        has_slid |= is_positional and (name in dropped or name in renamed)
        if name is None:
            keywords.append("")
        elif name in dropped:
            keywords.append(None)
        else:
            keywords.append(renamed.get(name) or (name if is_positional and has_slid else ""))
        values.append(node if name is None else codes.pop(name, node))
    skeleton = _skeleton(source, [node for _, node, _ in given], start, end)
    gap = _gap_after(given[-1][1], source) if given else " "
    return Plan(skeleton, tuple(keywords), tuple(codes), gap, [*values, *codes.values()])


def _gap_after(last: ast.expr, source: Source) -> str:
    """A new argument would be lost at the end of a call that hangs over several lines."""
    inner = [*last.args, *(it.value for it in last.keywords)] if isinstance(last, ast.Call) else []
    first_line = min((node.lineno for node in inner), default=last.lineno)
    return f"\n{source.indent(first_line)}" if first_line > last.lineno else " "


def _skeleton(source: Source, values: list[ast.expr], start: int, end: int) -> str:
    if values and source.start(values[0]) == start:  # A generator that shares the parentheses.
        return "(_0_)"
    parts = []
    for index, value in enumerate(values):
        parts += [source.text[start : source.start(value)], f"_{index}_"]
        start = source.end(value)
    return "".join(parts) + source.text[start:end]
