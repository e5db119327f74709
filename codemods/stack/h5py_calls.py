"""Keep up with h5py 3.

It removed a dataset's `.value`, and opens a file read-only when no mode is given. Only a file that
is written to gets the old mode back.
"""

import ast

from chainercompat.migration.queries.definitions import Located, origins, reaching_definitions
from chainercompat.migration.queries.parameters import passed_values
from chainercompat.migration.queries.syntax import argument, last_name
from chainercompat.migration.rules import (
    Applies,
    Call,
    Code,
    File,
    Files,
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

_MAKERS = ("create_dataset", "create_group", "require_dataset", "require_group")
_WRITERS = (*_MAKERS, "create", "modify", "move", "resize", "write_direct")
_MEMBERS = ("get", "values", *_MAKERS)


@rule.calls("h5py.File")
def default_mode(call: Call, file: File) -> Results:
    if argument(call.node, 1, "mode") or call.is_opaque:
        return
    if call.node in file.project.ask(_written):
        yield Fix(call.node, "h5py 3 opens read-only by default", call.set("mode", Quoted("a")))


@rule.attributes("value")
def dataset_value(node: ast.Attribute, file: File) -> Results:
    opened = file.project.ask(_opened)
    if opened and type(node.ctx) is ast.Load and opened & _containers([Located(node.value, file)]):
        edit = Replace(node, Code("{}[()]", node.value))
        yield Fix(node, "h5py 3 removed `.value`", edit)


def _opened(project: Files) -> set[ast.AST]:
    return {call.node for call in project.calls("h5py.File")}


def _written(project: Files) -> set[ast.AST]:
    """All that the project may write into, and what that was taken out of."""
    written: list[Located] = []
    for file in project:
        nodes = [node.value for node in file.attributes(*_WRITERS)]
        nodes += (
            node.value for node in file.nodes(ast.Subscript) if type(node.ctx) is not ast.Load
        )
        for call in file.calls("chainer.serializers.HDF5Ser*"):
            nodes += call.node.args
        written += (Located(node, file) for node in nodes)
    return _containers(written)


def _containers(pending: list[Located]) -> set[ast.AST]:
    """What these are, or were taken out of by name: `f` for `f['group'].get('x')`."""
    found: set[ast.AST] = set()
    while pending:
        for origin, home in origins(*pending.pop()):
            if origin not in found:
                found.add(origin)
                pending += _sources(getattr(origin, "iter", origin), home)
    return found


def _sources(node: ast.expr, file: File) -> list[Located]:
    """One step back: out of a group, or from a parameter to its arguments."""
    if isinstance(node, ast.Call) and last_name(node.func) in _MEMBERS:
        return [Located(getattr(node.func, "value", node), file)]
    if isinstance(node, ast.Subscript):
        return [] if _is_slice(node.slice) else [Located(node.value, file)]
    if isinstance(node, ast.Attribute) and node.attr == "attrs":
        return [Located(node.value, file)]
    definitions = reaching_definitions(node, file) if isinstance(node, ast.Name) else ()
    parameters = (each for each in definitions if isinstance(each.node, ast.arg))
    return [given for each in parameters for given in passed_values(*each) if given]


def _is_slice(index: ast.expr) -> bool:
    """Such an index copies a dataset's values into an array."""
    is_ellipsis = isinstance(index, ast.Constant) and index.value is Ellipsis
    return is_ellipsis or isinstance(index, (ast.Slice, ast.Tuple))
