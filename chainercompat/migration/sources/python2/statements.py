"""`print`, `exec`, `raise` and `except` in their old forms."""

from __future__ import annotations

import re

from chainercompat.migration.sources.python2.tree import (
    Node,
    Tree,
    append,
    is_bracketed,
    leaves,
    replace,
    take,
    tighten,
)

_PRINT = "`print` is a function in Python 3"


def bare_print(node: Node, tree: Tree) -> str | None:
    if node.value != "print" or not tree.prints or tree.kind(node.parent) != "simple_stmt":
        return None
    node.value = "print()"
    return _PRINT


def print_statement(node: Node, tree: Tree) -> str | None:
    keyword, *values = node.children
    if len(values) == 1 and is_bracketed(values[0]):
        return None
    options = []
    if tree.kind(values[0]) == "RIGHTSHIFT":
        _, file, *_ = [take(part) for part in values[:3]]
        options.append(f"file={file}")
        values = values[3:]
    if values and tree.kind(values[-1]) == "COMMA":
        replace(values.pop(), "")
        # Python 2 added no space after text that had just ended a line.
        ends_line = re.search(r"\\[nr]['\"]+$", next(leaves(values[-1])).value)
        options.insert(0, f"end={tree.quote}{'' if ends_line else ' '}{tree.quote}")
    keyword.value += "("
    if values:
        tighten(values[0])
        if len(values) == 1:
            _unbracket_single(values[0], tree)
    append(node, ", ".join(["", *options] if values else options) + ")")
    return _PRINT


def exec_statement(node: Node, tree: Tree) -> str | None:
    keyword, code, *scopes = node.children
    if is_bracketed(code) and not scopes:
        return None
    keyword.value += "("
    tighten(code)
    _unbracket_single(code, tree)
    if scopes:
        replace(scopes[0], ",")
    append(node, ")")
    return "`exec` is a function in Python 3"


def raise_statement(node: Node, tree: Tree) -> str | None:
    if len(node.children) < 4 or tree.kind(node.children[2]) != "COMMA":
        return None
    comma, value, *traceback = node.children[2:]
    replace(comma, "(")
    tighten(value)
    if is_bracketed(value):
        _unbracket(value)  # A tuple held the exception's arguments.
    elif tree.kind(value) == "NAME" and value.value == "None":
        replace(value, "")
    if traceback:
        replace(traceback[0], ").with_traceback(")
        tighten(traceback[1])
    append(node, ")")
    return "`raise E, value` is `raise E(value)` in Python 3"


def except_clause(node: Node, tree: Tree) -> str | None:
    if len(node.children) != 4:
        return None
    separator, target = node.children[2:]
    if tree.kind(target) != "NAME":
        name = tree.fresh_name("error")
        source = f"{name}.args" if tree.kind(target) == "atom" else name
        tree.start_block(node.next_sibling.next_sibling, f"{take(target)} = {source}")
        append(node, f" {name}")
    elif tree.kind(separator) != "COMMA":
        return None
    else:
        target.prefix = target.prefix or " "
    replace(separator, " as")
    return "`except E, name` is `except E as name` in Python 3"


def _unbracket_single(node: Node, tree: Tree) -> None:
    """Spare `print(("text"), end=" ")` its second pair of brackets."""
    has_one = is_bracketed(node) and len(node.children) == 3
    if has_one and tree.kind(node.children[1]) not in ("testlist_gexp", "yield_expr"):
        _unbracket(node)


def _unbracket(node: Node) -> None:
    node.children[0].value = node.children[-1].value = ""
