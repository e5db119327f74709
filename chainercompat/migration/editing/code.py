"""New code, as a template whose holes take the user's own expressions."""

from __future__ import annotations

import ast
from dataclasses import dataclass
from typing import Union


@dataclass(frozen=True)
class Ref:
    """A dotted name, written with the file's own imports; an import is added if none serves."""

    path: str


@dataclass(frozen=True)
class Quoted:
    """A string literal, in the file's own quotes."""

    text: str


class Code:
    """`Code("{}({})", Ref("math.sqrt"), node)`. Parentheses are added where they are needed.

    A node keeps its text and its own edits; a keyword stands for its name. A `str` is source.
    """

    def __init__(self, template: str, *parts: Part) -> None:
        self.template = template
        self.parts = parts


Part = Union[ast.expr, ast.keyword, Code, Ref, Quoted, str]


def call_of(function: Part, *arguments: Part, **keywords: Part) -> Code:
    slots = ["{}"] * len(arguments) + [f"{name}={{}}" for name in keywords]
    return Code(f"{{}}({', '.join(slots)})", function, *arguments, *keywords.values())


def shim(name: str) -> Ref:
    return Ref(f"chainercompat.v1.{name}")


def negation(flag: ast.expr) -> Part:
    """Only the truth of the result counts."""
    if isinstance(flag, ast.UnaryOp) and isinstance(flag.op, ast.Not):
        return flag.operand
    return str(not flag.value) if isinstance(flag, ast.Constant) else Code("not {}", flag)
