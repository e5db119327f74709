"""Report uses of Chainer's private helpers.

Most are gone, or take other arguments under the same name. Each is reported once in a file.
`_log_softmax`, which every copy of the cross entropy loss calls, is mended: its second argument
was `use_cudnn`, and is now the axis. An alias that nothing reads is deleted.
"""

import ast
import re

from chainercompat.migration.queries.moved_names import is_chainer_module
from chainercompat.migration.queries.syntax import short_name
from chainercompat.migration.rules import (
    Call,
    Fallback,
    File,
    Fix,
    Manual,
    ReplaceStatement,
    Results,
    Rule,
)

rule = Rule(
    before="y = chainer.functions.activation.log_softmax._log_softmax(x, False)",
    after="y = chainer.functions.activation.log_softmax._log_softmax(x)",
)

# The first is unchanged, and the second has a rule of its own.
_PRIVATE = re.compile(r"_(?!_|pair$|get_initializer$)")
_LOG_SOFTMAX = "chainer.functions.activation.log_softmax._log_softmax"


@rule.calls(_LOG_SOFTMAX)
def check_log_softmax(call: Call, file: File) -> Results:
    call.slots = ("x", "use_cudnn")[: len(call.node.args)]  # The tables hold no private name.
    if "use_cudnn" in call and not call.is_opaque:
        yield Fix(call.node, "the second argument is now the axis", call.drop("use_cudnn"))


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    first_uses: dict[str, ast.expr] = {}
    mended = {call.node.func for call in file.calls(_LOG_SOFTMAX) if not call.is_opaque}
    private = [path for path in file.referenced_names if "._" in path and _is_private(path)]
    for node in sorted(file.references(*private), key=lambda node: node.lineno):
        if _is_idle_alias(statement := file.parent(node), file):
            message = "nothing reads this alias of a private name, which may be gone"
            yield Fix(node, message, ReplaceStatement(statement))
        elif node not in mended:
            first_uses.setdefault(short_name(file.name_of(node) or ""), node)
    for name, node in first_uses.items():
        message = f"`{name}` is private, and may be gone or changed: copy v1's into the project"
        yield Fallback(Manual(node, message))


def _is_idle_alias(statement: ast.AST, file: File) -> bool:
    if not (isinstance(statement, ast.Assign) and file.parent(statement) is file.module.tree):
        return False
    return all(
        isinstance(name, ast.Name) and file.names(name.id) == [name] and not file.exports(name.id)
        for name in statement.targets
    )


def _is_private(path: str) -> bool:
    module, _, name = path.rpartition(".")
    return bool(_PRIVATE.match(name)) and is_chainer_module(module)
