"""Take the array out of `layer.W` where code from before Chainer 1.5 uses it as one.

`W` has been a Variable since. Only uses that a Variable never allowed count: storing into it,
NumPy's own methods, converting an element to a number. They failed on 1.24 already.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence

from chainercompat.migration.inference.kinds import PARAMETER
from chainercompat.migration.queries.definitions import reads, uses
from chainercompat.migration.queries.functions import parameter_uses
from chainercompat.migration.queries.surroundings import loop_over, member_taken, taker
from chainercompat.migration.rules import Code, File, Fix, Replace, Results, Rule

rule = Rule(
    before="""
        layer = L.Linear(3, 2)
        layer.W[0] = 0
    """,
    after="""
        layer = L.Linear(3, 2)
        layer.W.array[0] = 0
    """,
)

_ARRAY_MEMBERS = {
    *("astype", "copy", "dot", "fill", "flat", "flatten", "get", "max", "mean", "min", "ravel"),
    *("set", "std", "sum", "tofile", "tolist"),
}
_TAKE_ARRAYS = {
    *("builtins.float", "chainer.cuda.to_cpu", "chainer.cuda.to_gpu", "chainer.Variable"),
    *("numpy.copyto", "numpy.dot", "numpy.linalg.norm", "numpy.save", "numpy.savetxt"),
}


@rule.attributes("W", "b", "gamma", "beta")
def check(node: ast.Attribute, file: File) -> Results:
    is_read = isinstance(node.ctx, ast.Load) and file.values(node) == PARAMETER.alone
    if is_read and _needs_array(node, file, set()):
        array = Code("{}.array" if file.target > 2 else "{}.data", node)
        yield Fix(node, f"`{node.attr}` is a Variable from Chainer 1.5", Replace(node, array))


def _needs_array(node: ast.expr, file: File, seen: set[ast.expr]) -> bool:
    if node in seen:
        return False
    seen.add(node)
    parent = file.parent(node)
    if isinstance(parent, ast.Attribute):
        return parent.attr in _ARRAY_MEMBERS
    if isinstance(parent, ast.Subscript) and parent.value is node:
        return isinstance(parent.ctx, ast.Store) or _needs_array(parent, file, seen)
    if isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Mod):
        text = getattr(parent.left, "value", "")
        return not isinstance(text, str) or ("%s" not in text and "%r" not in text)
    if taker(node, file) in _TAKE_ARRAYS:
        return True
    return any(_needs_array(use, home, seen) for use, home in _onward(node, file))


def _onward(node: ast.expr, file: File) -> Iterator[tuple[ast.expr, File]]:
    """Where the value, or each of its rows, is read next. A test of its type ends the trail."""
    loop, call = loop_over(node, file), file.parent(node)
    nearby = reads(loop.target, file) if loop else uses(node, file)
    trails: list[tuple[Sequence[ast.expr], File]] = [(nearby, file)]
    if isinstance(call, ast.Call) and node in call.args:
        for target in file.facts.targets(call):
            if found := parameter_uses(target, call.args.index(node), file.project):
                trails.append(found)
    for trail, home in trails:
        if all(_is_plain_read(use, home) for use in trail):
            yield from ((use, home) for use in trail)


def _is_plain_read(node: ast.expr, file: File) -> bool:
    is_tested = taker(node, file) in ("builtins.isinstance", "builtins.hasattr", "builtins.type")
    is_variable = member_taken(node, file) in ("data", "array", "grad")
    return not (is_tested or is_variable or isinstance(getattr(node, "ctx", None), ast.Store))
