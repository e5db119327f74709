"""Keep the old behaviour of whatever a program finds in Chainer at run time.

`getattr(L, name)`, `eval`, `import_module` and a module kept in a table hide which class is meant,
so no rule can edit its call. The module is wrapped in `look_alike` instead, which gives the shim
for each name that has one. If the program runs a file that `migrate` cannot find, that is reported.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.escapes import Way, escapes
from chainercompat.migration.queries.surroundings import consumer
from chainercompat.migration.rules import (
    Fallback,
    File,
    Fix,
    Manual,
    Replace,
    Results,
    Rule,
    call_of,
)

rule = Rule(
    before="cell = getattr(L, kind)(3, 4)",
    after="cell = getattr(v1.look_alike(L), kind)(3, 4)",
    changed_in=range(2, 8),
)

_FOUND = "what is found here at run time may have other arguments, defaults or numbers now"
_COMPARED = "this may be a shim, and is tested against Chainer's own classes or functions"
_OFFERED = (
    "programs that take this name from here get today's behaviour, and `migrate` cannot tell from "
    "their code that it is Chainer's: let them import it from Chainer, and migrate them"
)
_UNSEEN = (
    "this runs code that cannot be found from here; if that code uses Chainer and lies outside "
    "the migrated files, name its file to `migrate` too"
)
_LISTED = (
    "these classes have today's behaviour, and shims may be among them: name the ones you need"
)
_REPORTED = {Way.LISTED: _LISTED, Way.OFFERED: _OFFERED, Way.UNSEEN_CODE: _UNSEEN}


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    for node, way in file.ask(escapes):
        if way is Way.VALUE:
            fix = Fix(node, _FOUND, Replace(node, call_of(file.shim("look_alike"), node)))
            # Another rule may give a class that is named here its own shim.
            yield Fallback(fix) if consumer(node, file) == "functools.partial" else fix
        elif way is Way.COMPARED:
            if not file.plain:
                yield Fix(node, _COMPARED, Replace(node, call_of(file.shim("stock"), node)))
        elif way is Way.TEXT:
            assert isinstance(node, ast.Call)
            builtin = "eval" if file.name_of(node.func) == "builtins.eval" else "exec"
            yield Fix(node, _FOUND, Replace(node.func, file.shim(builtin)))
        else:
            yield Manual(node, _REPORTED[way])
