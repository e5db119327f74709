"""Report code that reads the signature of a link's `__call__`.

v1 code did so to see whether a layer takes `test`. That argument went in 2.0, and from 5.0 the
`__call__` of every built-in link takes `*args`, so the answer no longer tells the layers apart.
"""

import ast

from chainercompat.migration.rules import Call, File, Manual, Results, Rule

_EXAMPLE = """import inspect
import chainer.links as L
names = inspect.getfullargspec(L.BatchNormalization(3).__call__).args"""

rule = Rule(before=_EXAMPLE, after=_EXAMPLE)


@rule.calls("inspect.getargspec", "inspect.getfullargspec", "inspect.signature")
def check_signature(call: Call, file: File) -> Results:
    method = call.node.args[0] if call.node.args else None
    if isinstance(method, ast.Attribute) and method.attr == "__call__":
        yield Manual(
            method,
            "a built-in link's `__call__` no longer names its arguments, and none takes `test`; "
            "if this is one, choose by its class and set `chainer.config.train`",
        )
