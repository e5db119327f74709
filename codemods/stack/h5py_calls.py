"""Keep up with h5py 3.

It removed a dataset's `.value`, and opens a file read-only when no mode is given. Only a file that
is written to gets the old mode back.
"""

import ast

from chainercompat.migration.queries.definitions import origins
from chainercompat.migration.queries.syntax import argument, last_name
from chainercompat.migration.rules import (
    Applies,
    Call,
    Code,
    File,
    Fix,
    Quoted,
    Replace,
    Results,
    Rule,
)

rule = Rule(
    before="import h5py\nx = h5py.File(path)['x'].value",
    after="import h5py\nx = h5py.File(path)['x'][()]",
    applies=Applies.ALWAYS,
)

_WRITERS = ("create_dataset", "create_group", "require_dataset", "require_group")
_MEMBERS = ("get", "values", *_WRITERS)


@rule.calls("h5py.File")
def default_mode(call: Call, file: File) -> Results:
    if argument(call.node, 1, "mode") or call.is_opaque:
        return
    written = [node.value for node in file.attributes(*_WRITERS)]
    written += (node.value for node in file.nodes(ast.Subscript) if type(node.ctx) is ast.Store)
    written += (
        arg for each in file.calls("chainer.serializers.HDF5Ser*") for arg in each.node.args
    )
    if any(call.node in _containers(node, file) for node in written):
        yield Fix(call.node, "h5py 3 opens read-only by default", call.set("mode", Quoted("a")))


@rule.attributes("value")
def dataset_value(node: ast.Attribute, file: File) -> Results:
    opened = {call.node for call in file.calls("h5py.File")}
    if opened and type(node.ctx) is ast.Load and opened & _containers(node.value, file):
        edit = Replace(node, Code("{}[()]", node.value))
        yield Fix(node, "h5py 3 removed `.value`", edit)


def _containers(node: ast.expr, file: File) -> set[ast.AST]:
    """What `node` is, or was taken out of by name: `f` for `f['group'].get('x')`."""
    found: set[ast.AST] = set()
    pending = [node]
    while pending:
        for origin in {node for node, home in origins(pending.pop(), file) if home is file} - found:
            found.add(origin)
            source = getattr(origin, "iter", origin)
            if isinstance(source, ast.Subscript):
                pending.append(source.value)
            elif isinstance(source, ast.Call) and last_name(source.func) in _MEMBERS:
                pending.append(getattr(source.func, "value", source))
    return found
