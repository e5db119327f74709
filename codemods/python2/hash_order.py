"""Keep the indices that were handed out in the order of a dict or a set.

Python 3 iterates in another order, and over a set of strings in a new one at each run. A vocabulary
that is rebuilt this way no longer fits the embeddings that were trained with it. Sorting by count
does not help: it leaves ties in that order. `py2.ordered` works out Python 2's order from the order
in which the keys came; where that is not known, the place is reported.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from chainercompat.migration.rules import (
    Applies,
    File,
    Files,
    Fix,
    Manual,
    Quoted,
    Replace,
    Results,
    Rule,
    call_of,
)
from chainercompat.migration.rules.nodes import is_constant, names_in
from chainercompat.migration.rules.surroundings import callee, loop_over, taker

from ._common import py2
from ._orders import can_rebuild, unordered_sources

rule = Rule(
    before="vocabulary = {word: i for i, word in enumerate(set(words))}",
    after="vocabulary = {word: i for i, word in enumerate(py2.ordered(words, 'utf-8'))}",
    applies=Applies.PYTHON2,
)

_CHANGE = "these indices follow the order of a dict or set, which differs in Python 3"
_ADVICE = "load the mapping that the weights were trained with, or sort and train again"
_DECODING = re.compile(r"\.decode\(.*['\"]|codecs\.|io\.open|unicode|json\.load|encoding=")


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    rankings = [call.node for call in file.calls("builtins.sorted")]
    rankings += [file.parent(method) for method in file.attributes("most_common")]
    sources = [source for each in rankings for source in unordered_sources(each, file)]
    for sequence in _numbered(file):
        found = unordered_sources(sequence, file)
        sources += found
        if found and (file.plain or not all(can_rebuild(source, file) for source in found)):
            yield Manual(sequence, f"{_CHANGE}; {_ADVICE}")
    for source in [] if file.plain else dict.fromkeys(sources):
        if can_rebuild(source, file):
            is_set = isinstance(source, ast.Call) and callee(source, file) == "builtins.set"
            items = source.args[0] if isinstance(source, ast.Call) and is_set else source
            encoding = [] if file.project.ask(_decodes_text) else [Quoted("utf-8")]
            yield Fix(source, _CHANGE, Replace(source, call_of(py2("ordered"), items, *encoding)))


def _decodes_text(project: Files) -> bool:
    return any(_DECODING.search(file.text) for file in project)


def _numbered(file: File) -> Iterator[ast.expr]:
    """The sequences whose items get an index that is kept."""
    for call in file.calls("builtins.enumerate"):
        if _keeps_index(call.node, file):
            yield from call.node.args[:1]
    for call in file.calls("builtins.zip", "itertools.izip"):
        if any(_called(it, file).endswith(("range", ".count")) for it in call.node.args):
            yield from call.node.args
    yield from (method.value for method in file.attributes("index") if file.is_called(method))
    for loop in file.nodes(ast.For):
        if unordered_sources(loop.iter, file) and _stores_count(loop):
            yield loop.iter


def _stores_count(loop: ast.For) -> bool:
    """`ids[word] = len(ids)`, or the same with a counter."""
    parts = list(ast.walk(loop))
    steps = [it for it in parts if isinstance(it, ast.AugAssign) and is_constant(it.value, 1)]
    counters = {ast.unparse(step.target) for step in steps}
    for part in parts:
        if isinstance(part, ast.Assign) and isinstance(part.targets[0], ast.Subscript):
            size = f"len({ast.unparse(part.targets[0].value)})"
            if any(ast.unparse(it) in (size, *counters) for it in ast.walk(part.value)):
                return True
    return False


def _keeps_index(call: ast.Call, file: File) -> bool:
    """Whether the index goes into a dict, and does not only count the rounds."""
    loop = loop_over(call, file)
    if loop is None:
        return taker(call, file) == "builtins.dict"
    if isinstance(loop, ast.comprehension):
        made = file.parent(loop)
        return isinstance(made, ast.DictComp) or taker(made, file) == "builtins.dict"
    index = ast.unparse(loop.target.elts[0]) if isinstance(loop.target, ast.Tuple) else None
    return any(
        isinstance(store.targets[0], ast.Subscript) and index in names_in(store.value)
        for store in file.within(loop, ast.Assign)
    )


def _called(node: ast.expr, file: File) -> str:
    if isinstance(node, ast.Call) and callee(node, file) == "builtins.list" and node.args:
        node = node.args[0]
    return callee(node, file) if isinstance(node, ast.Call) else ""
