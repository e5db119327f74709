"""Literals and operators that Python 3 dropped."""

from __future__ import annotations

import re

from chainercompat.migration.sources.python2.tree import Node, Tree, append, leaves

_ESCAPE = re.compile(
    r"\\(u[0-9a-fA-F]{4}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}|N\{[\w -]+\}|[\s\S])"
)


def number(node: Node, tree: Tree) -> str | None:
    digits = re.sub(r"^0(?=0*[1-7][0-7]*$)", "0o", node.value.rstrip("lL"))
    if digits == node.value:
        return None
    message = f"`{node.value}` is written `{digits}` in Python 3"
    node.value = digits
    return message


def string(node: Node, tree: Tree) -> str | None:
    literal = node.value
    if literal[:2].lower() == "ur":
        # Raw, except that `\u` still counted.
        if any(len(escape) > 1 for escape in _ESCAPE.findall(literal)):
            node.value = literal[0] + _ESCAPE.sub(_cooked, literal[2:])
        else:
            node.value = literal[1:]
        return "Python 3 has no `ur` strings"
    if literal[0] in "'\"" and {"u", "U", "N"}.intersection(_ESCAPE.findall(literal)):
        node.value = _ESCAPE.sub(lambda it: "\\" * (it[1][0] in "uUN") + it[0], literal)
        return "a backslash before u, U or N starts an escape in Python 3"
    return None


def _cooked(escape: re.Match[str]) -> str:
    if len(escape[1]) > 1 and escape[1][0] != "N":
        return escape[0]
    return "\\\\" + {"\n": "\\n\\\n", "\\": "\\\\", "'": "\\'", '"': '\\"'}.get(
        escape[1], escape[1]
    )


def not_equal(node: Node, tree: Tree) -> str | None:
    if node.value != "<>":
        return None
    node.value = "!="
    return "`<>` is `!=` in Python 3"


def backticks(node: Node, tree: Tree) -> str | None:
    if tree.kind(node.children[0]) != "BACKQUOTE":
        return None
    opening, inside, closing = node.children[:3]
    brackets = 2 if tree.kind(inside) == "testlist1" else 1
    after_keyword = (
        not opening.prefix and node.prev_sibling and str(node.prev_sibling)[-1:].isalpha()
    )
    opening.value = " " * bool(after_keyword) + "repr" + "(" * brackets
    closing.value = ")" * brackets
    return "backticks are `repr()` in Python 3"


def bare_tuple(node: Node, tree: Tree) -> str | None:
    if tree.kind(node.parent.parent) == "argument":
        return None  # In `f(x for x in xs, 1)` the comma belongs to the call.
    next(leaves(node)).prefix += "("
    append(node, ")")
    return "a comprehension's tuple needs brackets in Python 3"
