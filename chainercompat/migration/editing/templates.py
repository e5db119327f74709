"""Makes libcst nodes of the templates that new code is written in."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

import libcst as cst

from chainercompat.migration.editing.code import Code, Part
from chainercompat.migration.editing.edits import Line
from chainercompat.migration.editing.precedence import needed

# Gives the node for a part, binding at least as tightly as the number says.
NodeMaker = Callable[[Part, int], cst.CSTNode]

_WITHOUT_HOLES = {cst.Name, cst.SimpleWhitespace, cst.TrailingWhitespace, cst.Dot, cst.Comma}
_parse_module = functools.lru_cache(maxsize=1024)(cst.parse_module)


def statements(code: Sequence[Line | Part], ending: str, make: NodeMaker) -> list[Any]:
    """`ending` follows the last line. If that is a header, its block is left empty."""
    holes: dict[str, Part] = {}
    lines = [each if isinstance(each, Line) else Line(each) for each in code]
    codes = ["" if line.code is None else _with_holes(line.code, holes) for line in lines]
    text = "\n".join(" " * each.depth + code + each.comment for each, code in zip(lines, codes))
    ends_in_header = next(filter(None, reversed(codes)), "").endswith(":")
    module = _parse_module(f"{text}{ending}\n" + " pass\n" * ends_in_header)
    nodes: list[Any] = [*module.header, *module.body, *module.footer]
    nodes = [node.visit(_HoleFiller(holes, make)) if holes else node for node in nodes]
    if ends_in_header:
        *_, placeholder = nodes[-1].body.body
        nodes[-1] = nodes[-1].with_deep_changes(nodes[-1].body, body=placeholder.leading_lines)
    return nodes


def _with_holes(part: Part, holes: dict[str, Part]) -> str:
    """The part as source, with a name for each hole. The names are added to `holes`."""
    while isinstance(part, Code) and part.template == "{}":
        part = part.parts[0]
    if isinstance(part, str):
        return part
    code = part if isinstance(part, Code) else Code("{}", part)
    names = [f"_hole_{len(holes) + index}_" for index in range(len(code.parts))]
    holes.update(zip(names, code.parts))
    return code.template.format(*names)


class QuickTransformer(cst.CSTTransformer):
    def on_visit_attribute(self, node: cst.CSTNode, attribute: str) -> None:
        """libcst would look for a method by name here, for every field of every node."""

    on_leave_attribute = on_visit_attribute  # type: ignore[assignment]


class _HoleFiller(QuickTransformer):
    def __init__(self, holes: dict[str, Part], make: NodeMaker) -> None:
        self._holes = holes
        self._make = make
        self._path: list[cst.CSTNode] = []

    def on_visit(self, node: cst.CSTNode) -> bool:
        self._path.append(node)
        return type(node) not in _WITHOUT_HOLES

    def on_leave(self, original_node: Any, updated_node: Any) -> Any:
        self._path.pop()
        if type(original_node) is cst.Name and original_node.value in self._holes:
            least = needed(self._path[-1], original_node)
            return self._make(self._holes[original_node.value], least)
        if type(updated_node) is cst.Call and len(updated_node.args) == 1:
            (arg,) = updated_node.args
            if isinstance(arg.value, cst.GeneratorExp) and not arg.keyword and not arg.star:
                bare = arg.with_changes(value=arg.value.with_changes(lpar=(), rpar=()))
                return updated_node.with_changes(args=[bare])
        return updated_node
