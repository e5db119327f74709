"""Edits lists of arguments, parameters and imports, keeping their commas, comments and layout."""

from __future__ import annotations

import bisect
from collections.abc import Sequence
from typing import TypeVar

import libcst as cst

ItemT = TypeVar("ItemT", cst.Arg, cst.ImportAlias)

_MODULE = cst.Module([])
_TIGHT = cst.SimpleWhitespace("")
_EQUALS = cst.AssignEqual(_TIGHT, _TIGHT)


def with_keyword(arg: cst.Arg, keyword: str) -> cst.Arg:
    equal = arg.equal if arg.keyword else _EQUALS
    return arg.with_changes(keyword=cst.Name(keyword), equal=equal)


def with_parameter(params: cst.Parameters, name: str, default: cst.BaseExpression) -> cst.CSTNode:
    new = cst.Param(cst.Name(name), equal=_EQUALS, default=default)
    return params.with_changes(params=[*params.params, new])


def with_name(aliases: Sequence[cst.ImportAlias], name: str) -> list[cst.ImportAlias]:
    """In alphabetical order, if the list keeps it."""
    names = [alias.evaluated_name for alias in aliases]
    place = bisect.bisect(names, name) if names == sorted(names) else len(names)
    return [*aliases[:place], cst.ImportAlias(cst.Name(name)), *aliases[place:]]


def remove(items: list[ItemT], index: int) -> None:
    gone = items.pop(index)
    if index == 0:
        return
    previous = items[index - 1]
    before, after = _gap(previous), _gap(gone)
    if "#" not in before and (
        index == len(items) or "#" in after or after.count("\n") > before.count("\n")
    ):
        items[index - 1] = _with_gap_of(previous, gone)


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
    args[-1:] = [
        last.with_changes(comma=comma, whitespace_after_arg=_TIGHT),
        _with_gap_of(new, last),
    ]


def _gap(item: cst.Arg | cst.ImportAlias) -> str:
    """The text between the item and the next one, or the closing parenthesis."""
    parts = (item.comma, getattr(item, "whitespace_after_arg", None))
    return "".join(_MODULE.code_for_node(part) for part in parts if isinstance(part, cst.CSTNode))


def _with_gap_of(item: ItemT, other: ItemT) -> ItemT:
    if isinstance(other, cst.Arg):
        item = item.with_changes(whitespace_after_arg=other.whitespace_after_arg)
    return item.with_changes(comma=other.comma)
