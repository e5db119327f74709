"""Fills a row's template with the parts of a call. `_rows.py` describes the holes."""

from __future__ import annotations

import ast
import string

from chainercompat.migration.editing.code import Part
from chainercompat.migration.rules import Call, Code, Quoted, Ref

_OTHERS = "..."


def can_stand_for(template: str, call: Call) -> bool:
    """Whether the template has a place for each of the call's arguments, and the reverse."""
    holes = _holes(template)
    if "call" in holes:
        return True
    if call.is_opaque or len(call.node.args) > len(call.slots):
        return False
    required = (name for name, default in holes.items() if name.isidentifier() and not default)
    is_filled = all(name == "self" or name in call for name in required)
    return is_filled and (_OTHERS in holes or call.arguments.keys() <= holes.keys())


def filled(template: str, call: Call) -> Code:
    others = {name: node for name, node in call.arguments.items() if name not in _holes(template)}
    text = ""
    parts: list[Part] = []
    for literal, hole, default, _ in string.Formatter().parse(template):
        text += literal
        if hole == _OTHERS:
            keywords = ", ".join(f"{name}={{}}" for name in others)
            text = text + keywords if others else text.removesuffix(", ")
            parts += others.values()
        elif hole:
            text += "{}"
            parts.append(_part(hole, default or "", call))
    return Code(text, *parts)


def _holes(template: str) -> dict[str, str | None]:
    return {hole: default for _, hole, default, _ in string.Formatter().parse(template) if hole}


def _part(hole: str, default: str, call: Call) -> Part:
    if hole.startswith("@"):
        return Ref(hole[1:])
    if hole.startswith("'"):
        return Quoted(hole.strip("'"))
    if hole == "call":
        return call.node
    if hole == "self" and isinstance(call.node.func, ast.Attribute):
        return call.node.func.value
    return call.get(hole) or default
