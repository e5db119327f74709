"""Report uses of Chainer's private helpers.

Most are gone, and some take other arguments under the same name: the second argument of
`_log_softmax` was `use_cudnn`, and is now the axis. Each helper is reported once in a file.
"""

import ast
import re

from chainercompat.migration.rules import Fallback, File, Manual, Results, Rule

from ._homes import is_chainer_module

rule = Rule(
    before="y = chainer.functions.activation.log_softmax._log_softmax(x, False)",
    after="y = chainer.functions.activation.log_softmax._log_softmax(x, False)",
)

# The first is unchanged, and the second has a rule of its own.
_PRIVATE = re.compile(r"_(?!_|pair$|get_initializer$)")


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    first_uses: dict[str, ast.expr] = {}
    for node in sorted(file.references("chainer.*"), key=lambda node: node.lineno):
        module, _dot, name = (file.name_of(node) or "").rpartition(".")
        if _PRIVATE.match(name) and is_chainer_module(module):
            first_uses.setdefault(name, node)
    for name, node in first_uses.items():
        message = f"`{name}` is private, and may be gone or changed: copy v1's into the project"
        yield Fallback(Manual(node, message))
