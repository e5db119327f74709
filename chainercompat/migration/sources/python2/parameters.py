"""Parameters that unpack a tuple, as in `lambda (key, value): value`."""

from __future__ import annotations

from collections.abc import Iterator

from chainercompat.migration.sources.errors import Refusal
from chainercompat.migration.sources.python2.tree import Node, Tree, leaves, walk

_MESSAGE = "parameters cannot unpack tuples in Python 3"
_LAMBDAS = ("lambdef", "old_lambdef")


def function(node: Node, tree: Tree) -> str | None:
    patterns = _patterns(node.children[2].children[1], tree)
    for pattern in patterns:
        target = _target(pattern, tree)
        name = _merge(pattern, tree)
        if name != target:
            tree.start_block(node.children[-1], f"{target} = {name}")
    return _MESSAGE if patterns else None


def lambda_(node: Node, tree: Tree) -> str | None:
    patterns = _patterns(node.children[1], tree)
    for pattern in patterns:
        subscripts = dict(_subscripts(pattern, tree))
        name = _merge(pattern, tree)
        for leaf in _uses(node.children[-1], set(subscripts), tree):
            leaf.value = name + subscripts[leaf.value]
    if patterns and not next(leaves(node.children[1])).prefix:
        node.children[0].value += " "
    return _MESSAGE if patterns else None


def _patterns(parameters: Node, tree: Tree) -> list[Node]:
    parts = [parameters] if tree.kind(parameters).endswith("fpdef") else parameters.children
    return [part for part in parts if tree.kind(part).endswith("fpdef")]


def _items(pattern: Node, tree: Tree) -> list[Node] | str:
    """The parts of a pattern, or the name if it is only a name in brackets."""
    while tree.kind(pattern).endswith("fpdef"):
        pattern = pattern.children[1]
    return pattern.children[::2] or pattern.value


def _subscripts(pattern: Node, tree: Tree, path: str = "") -> Iterator[tuple[str, str]]:
    items = _items(pattern, tree)
    if isinstance(items, str):
        yield items, path
    else:
        for index, item in enumerate(items):
            yield from _subscripts(item, tree, f"{path}[{index}]")


def _target(pattern: Node, tree: Tree, brackets: bool = False) -> str:
    items = _items(pattern, tree)
    if isinstance(items, str):
        return items
    text = ", ".join(_target(item, tree, brackets=True) for item in items)
    return f"({text},)" if len(items) == 1 else f"({text})" if brackets else text


def _merge(pattern: Node, tree: Tree) -> str:
    """Replace a pattern by one name, and return it."""
    items = _items(pattern, tree)
    joined = "_".join(name for name, _ in _subscripts(pattern, tree))
    name = items if isinstance(items, str) else tree.fresh_name(joined.strip("_") or "item")
    first, *rest = leaves(pattern)
    first.value = name
    for leaf in rest:
        leaf.value = ""
        if "\n" in leaf.prefix:
            leaf.prefix = leaf.prefix.replace("\\\n", "\n").replace("\n", " \\\n")
        else:
            leaf.prefix = ""
    return name


def _uses(body: Node, names: set[str], tree: Tree) -> list[Node]:
    found = [leaf for leaf in leaves(body) if leaf.value in names and _is_variable(leaf, tree)]
    for part in walk(body):
        if tree.kind(part) in (*_LAMBDAS, "comp_for"):
            for leaf in leaves(part.children[1]):
                if leaf.value in names:
                    cause = f"a lambda unpacks `{leaf.value}` and binds it again; rename one"
                    raise Refusal(cause, leaf.lineno)
    return found


def _is_variable(leaf: Node, tree: Tree) -> bool:
    before, after = leaf.prev_sibling, leaf.next_sibling
    is_attribute = before is not None and tree.kind(before) == "DOT"
    is_keyword = tree.kind(leaf.parent) == "argument" and after and tree.kind(after) == "EQUAL"
    return not is_attribute and not is_keyword
