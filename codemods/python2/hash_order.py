"""Report indices that are handed out in the order of a dict or a set.

Python 3 iterates in another order, and over a set of strings in a new one at each run. A vocabulary
that is rebuilt this way no longer fits the embeddings that were trained with it.
"""

from __future__ import annotations

import ast

from chainercompat.migration.analysis.containers import Collection, Mapping
from chainercompat.migration.analysis.kinds import INT
from chainercompat.migration.rules import Applies, Call, File, Manual, Results, Rule

from ._common import callee, loop_over, method_call, spellings, taker

rule = Rule(
    before="vocabulary = {word: i for i, word in enumerate(set('a b'.split()))}",
    after="vocabulary = {word: i for i, word in enumerate(set('a b'.split()))}",
    applies=Applies.PYTHON2,
)

_MESSAGE = (
    "these indices follow the order of a dict or set, which differs in Python 3; load the mapping "
    "that the weights were trained with, or sort and train again"
)
_VIEWS = (".keys", ".items", ".iterkeys", ".iteritems", ".most_common")
_COPIES = ("builtins.list", "builtins.tuple", "builtins.iter", "six.iterkeys", "six.iteritems")


@rule.calls("builtins.enumerate")
def check_enumerate(call: Call, file: File) -> Results:
    if call.node.args and _is_unordered(call.node.args[0], file) and _keeps_index(call.node, file):
        yield Manual(call.node, _MESSAGE)


@rule.calls("builtins.zip", "itertools.izip")
def check_zip(call: Call, file: File) -> Results:
    columns = call.node.args
    counts = any(_called(it, file).endswith(("range", ".count")) for it in columns)
    if counts and any(_is_unordered(column, file) for column in columns):
        yield Manual(call.node, _MESSAGE)


@rule.attributes("index")
def check_index(node: ast.Attribute, file: File) -> Results:
    if file.is_called(node) and _is_unordered(node.value, file):
        yield Manual(node, _MESSAGE)


@rule.nodes(ast.For)
def check_loop(node: ast.For, file: File) -> Results:
    """`ids[word] = len(ids)`, or the same with a counter."""
    if not _is_unordered(node.iter, file):
        return
    parts = list(ast.walk(node))
    steps = [it for it in parts if isinstance(it, ast.AugAssign) and ast.unparse(it.value) == "1"]
    counters = {ast.unparse(step.target) for step in steps}
    for part in parts:
        if isinstance(part, ast.Assign) and isinstance(part.targets[0], ast.Subscript):
            size = f"len({ast.unparse(part.targets[0].value)})"
            if any(ast.unparse(it) in (size, *counters) for it in ast.walk(part.value)):
                yield Manual(node.iter, _MESSAGE)
                return


def _keeps_index(call: ast.Call, file: File) -> bool:
    """Whether the index goes into a dict, and does not only count the rounds."""
    loop = loop_over(call, file)
    if loop is None:
        return taker(call, file) == "builtins.dict"
    if isinstance(loop, ast.comprehension):
        made = file.parent(loop)
        return isinstance(made, ast.DictComp) or taker(made, file) == "builtins.dict"
    index = ast.unparse(loop.target.elts[0]) if isinstance(loop.target, ast.Tuple) else None
    stores = [it for it in ast.walk(loop) if isinstance(it, ast.Assign)]
    return any(
        isinstance(store.targets[0], ast.Subscript)
        and any(isinstance(it, ast.Name) and it.id == index for it in ast.walk(store.value))
        for store in stores
    )


def _is_unordered(node: ast.expr, file: File, depth: int = 8) -> bool:
    sources = _sources(node, file) if depth else []
    if sources is not None:
        return any(_is_unordered(source, file, depth - 1) for source in sources)
    values = file.values(node)
    if any(isinstance(value, Collection) and value.kind == "set" for value in values):
        return file.facts.elements(values) != INT.alone  # Integers hash as they did.
    is_dict = any(isinstance(value, Mapping) for value in values)
    return isinstance(node, ast.SetComp) or (is_dict and "OrderedDict" not in file.text)


def _sources(node: ast.expr, file: File) -> list[ast.expr] | None:
    """What the order of a value comes from, or None if it has its own."""
    if isinstance(node, (ast.ListComp, ast.GeneratorExp)):
        return [loop.iter for loop in node.generators]
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        return [node.left, node.right]
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice):
        return [node.value]
    if isinstance(node, ast.Name):
        names = spellings(node, file)
        if any(method_call(name, file, "sort") for name in names):
            return []
        writes = [file.parent(it) for it in names[: names.index(node)] if type(it.ctx) is ast.Store]
        return [writes[-1].value] if writes and isinstance(writes[-1], ast.Assign) else None
    if not isinstance(node, ast.Call):
        return None
    name = callee(node, file)
    if name in _VIEWS and isinstance(node.func, ast.Attribute):
        return [node.func.value]
    if name == "builtins.sorted":
        # Sorting by count leaves ties in the order in which they came.
        keys = [it.value for it in node.keywords if it.arg == "key"]
        has_ties = keys and not any(isinstance(it, ast.Tuple) for it in ast.walk(keys[0]))
        return node.args[:1] if has_ties and "[0]" not in ast.unparse(keys[0]) else []
    return node.args[:1] if name in _COPIES else None


def _called(node: ast.expr, file: File) -> str:
    if isinstance(node, ast.Call) and callee(node, file) == "builtins.list" and node.args:
        node = node.args[0]
    return callee(node, file) if isinstance(node, ast.Call) else ""
