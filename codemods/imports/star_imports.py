"""Report a name that `from chainer.. import *` now overwrites.

Later releases export more: `config` and `grad` from `chainer`, `repeat` and `prod` from
`chainer.functions`. They hide what an earlier import bound to the same name.
"""

import ast

from chainercompat.migration import api
from chainercompat.migration.rules import File, Manual, Results, Rule

rule = Rule(
    before="""
        from itertools import repeat
        from chainer.functions import *
        ones = repeat(1)
    """,
    after="""
        from itertools import repeat
        from chainer.functions import *
        ones = repeat(1)
    """,
    changed_in=[2, 3, 4, 5, 6, 7],
)


@rule.nodes(ast.ImportFrom)
def check(node: ast.ImportFrom, file: File) -> Results:
    if node.names[0].name != "*" or node.level or node.module not in api.release(1).modules:
        return
    bound = {each.id for each in file.nodes(ast.Name) if _is_bound_above(each, node, file)}
    for name in sorted(bound):
        path = f"{node.module}.{name}"
        if api.release(file.target).member(path) and not api.release(file.chainer).member(path):
            yield Manual(node, f"this now overwrites `{name}`: import the names that you need")


def _is_bound_above(use: ast.Name, star: ast.ImportFrom, file: File) -> bool:
    """By an import of that name, or by another `import *`."""
    scope = file.module.scope
    owner = file.scope(use).owner_of(use.id)
    if owner not in (None, scope) or use.id in scope.assigned:
        return False
    aliases = scope.imported.get(use.id) or scope.imported["*"]
    others = [file.parent(alias).lineno for alias in aliases if alias not in star.names]
    is_builtin = owner is None and (file.name_of(use) or "").startswith("builtins.")
    return bool(others) and max(others) < star.lineno and not is_builtin
