"""Edits lists of arguments, parameters and imports, keeping their commas, comments and layout."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypeVar

import libcst as cst

ItemT = TypeVar("ItemT", cst.Arg, cst.ImportAlias)

code_for = cst.Module([]).code_for_node
_TIGHT = cst.SimpleWhitespace("")
_EQUALS = cst.AssignEqual(_TIGHT, _TIGHT)


def with_keyword(arg: cst.Arg, keyword: str) -> cst.Arg:
    equal = arg.equal if arg.keyword else _EQUALS
    return arg.with_changes(keyword=cst.Name(keyword), equal=equal)


def with_parameters(old: cst.Parameters, defaults: list[tuple[str, Any]]) -> cst.Parameters:
    new = [cst.Param(cst.Name(name), equal=_EQUALS, default=value) for name, value in defaults]
    return old.with_changes(params=[*old.params, *new])


def without(old: Iterable[ItemT], indexes: Iterable[int]) -> list[ItemT]:
    items = list(old)
    for index in sorted(indexes, reverse=True):
        gone = items.pop(index)
        if index == 0 or "#" in (before := _gap(items[index - 1])):
            continue
        if index == len(items) or "#" in _gap(gone) or _gap(gone).count("\n") > before.count("\n"):
            items[index - 1] = _with_gap_of(items[index - 1], gone)
    return items


def append(args: list[cst.Arg], new: cst.Arg, gap: str) -> None:
    """Where the list shows no habit of its own, `gap` goes before the new argument."""
    if not args:
        args.append(new)
        return
    last = args[-1]
    space = cst.SimpleWhitespace(gap.lstrip("\n"))
    line_break = cst.ParenthesizedWhitespace(last_line=space)
    comma = cst.Comma(whitespace_after=line_break if "\n" in gap else space)
    gaps = [arg.comma for arg in args[:-1]]
    if gaps and all("\n" in _gap(arg) and "#" not in _gap(arg) for arg in args[:-1]):
        comma = cst.ensure_type(gaps[-1], cst.Comma)  # One argument a line.
    args[-1] = last.with_changes(comma=comma, whitespace_after_arg=_TIGHT)
    args.append(_with_gap_of(new, last))


def _gap(item: cst.Arg | cst.ImportAlias) -> str:
    """The text between the item and the next one, or the closing parenthesis."""
    parts = (item.comma, getattr(item, "whitespace_after_arg", None))
    return "".join(code_for(part) for part in parts if isinstance(part, cst.CSTNode))


def _with_gap_of(item: ItemT, other: ItemT) -> ItemT:
    if isinstance(other, cst.Arg):
        item = item.with_changes(whitespace_after_arg=other.whitespace_after_arg)
    return item.with_changes(comma=other.comma)
