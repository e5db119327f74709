"""Take `Flag`, `ON`, `OFF` and `AUTO` from the shims.

Chainer 2 removed them along with `volatile`. A flag that only stood in a `volatile=` argument goes
with that argument.
"""

import ast

from chainercompat.migration.queries.syntax import short_name
from chainercompat.migration.queries.volatility import flag_arguments
from chainercompat.migration.rules import (
    File,
    Fix,
    MoveImport,
    Quoted,
    Replace,
    Results,
    Rule,
    shim,
)

rule = Rule(before="flag = chainer.flag.ON", after="flag = v1.ON")

_VALUES = ("ON", "OFF", "AUTO")
_NAMES = [
    f"{module}.{name}"
    for module in ("chainer", "chainer.flag")
    for name in (*_VALUES, "Flag", "aggregate_flags")
]


@rule.references(*_NAMES)
def check(node: ast.expr, file: File) -> Results:
    name = short_name(file.name_of(node))
    if file.plain and name in _VALUES:
        if node not in file.ask(flag_arguments):
            yield Fix(node, f"`{name}` is gone", Replace(node, Quoted(name.lower())))
    else:
        yield Fix(node, f"`{name}` is gone", Replace(node, shim(name)))


@rule.nodes(ast.alias)
def check_import(alias: ast.alias, file: File) -> Results:
    """Every use is rewritten above, so nothing needs the import."""
    statement = file.parent(alias)
    is_module = "chainer.flag" in (alias.name, getattr(statement, "module", None))
    if is_module or (file.name_of(alias) in ("chainer.flag", *_NAMES) and file.is_imported(alias)):
        path = "chainer" if alias.name == "chainer.flag" and not alias.asname else None
        yield Fix(alias, "`chainer.flag` is gone", MoveImport(alias, path))
