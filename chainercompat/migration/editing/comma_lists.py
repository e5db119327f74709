"""Edits argument lists and import lists with libcst, keeping their commas, comments and layout.

libcst sees only a skeleton, in which `_0_`, `_1_`, .. stand for the arguments' values. That keeps
it quick, and safe from the deep expressions that crash its parser.
"""

from __future__ import annotations

import functools
from typing import TypeVar

import libcst as cst

ItemT = TypeVar("ItemT", cst.Arg, cst.ImportAlias)

_MODULE = cst.Module([])
_TIGHT = cst.SimpleWhitespace("")
_EQUALS = cst.AssignEqual(_TIGHT, _TIGHT)


@functools.cache
def edit_arguments(
    skeleton: str, keywords: tuple[str | None, ...], added: tuple[str, ...], gap: str
) -> str:
    """`keywords[i]` is None to drop argument i, "" to leave it, or the keyword that it is to have.

    The `added` keywords take the next placeholders, and the places of dropped arguments. Where
    the list shows no habit of its own, `gap` goes before them.
    """
    call = cst.ensure_type(cst.parse_expression(f"f{skeleton}"), cst.Call)
    new = [(name, cst.Name(f"_{index}_")) for index, name in enumerate(added, len(keywords))]
    args, dropped = [], []
    for index, (arg, keyword) in enumerate(zip(call.args, keywords)):
        if keyword is None and new:
            keyword, value = new.pop(0)
            arg = arg.with_changes(value=value)
        if keyword is None:
            dropped.append(index)
        elif keyword:
            equal = arg.equal if arg.keyword else _EQUALS
            arg = arg.with_changes(keyword=cst.Name(keyword), equal=equal)
        args.append(arg)
    for keyword, value in new:
        _append(args, cst.Arg(value, cst.Name(keyword), _EQUALS), gap)
    for index in reversed(dropped):
        _remove(args, index)
    opening = call.whitespace_before_args if args else _TIGHT
    return _code(call.with_changes(args=args, whitespace_before_args=opening))[1:]


def drop_imported_names(statement: str, indexes: list[int]) -> str:
    line = cst.ensure_type(cst.parse_statement(statement), cst.SimpleStatementLine)
    node = line.body[0]
    assert isinstance(node, (cst.Import, cst.ImportFrom))
    assert not isinstance(node.names, cst.ImportStar)
    names = list(node.names)
    for index in sorted(indexes, reverse=True):
        _remove(names, index)
    return _code(node.with_changes(names=names))


def _remove(items: list[ItemT], index: int) -> None:
    gone = items.pop(index)
    if index == 0:
        return
    previous = items[index - 1]
    before, after = _gap(previous), _gap(gone)
    if "#" not in before and (
        index == len(items) or "#" in after or after.count("\n") > before.count("\n")
    ):
        items[index - 1] = _with_gap_of(previous, gone)


def _append(args: list[cst.Arg], new: cst.Arg, gap: str) -> None:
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
    return "".join(_code(part) for part in parts if isinstance(part, cst.CSTNode))


def _with_gap_of(item: ItemT, other: ItemT) -> ItemT:
    if isinstance(other, cst.Arg):
        item = item.with_changes(whitespace_after_arg=other.whitespace_after_arg)
    return item.with_changes(comma=other.comma)


def _code(node: cst.CSTNode) -> str:
    return _MODULE.code_for_node(node)
