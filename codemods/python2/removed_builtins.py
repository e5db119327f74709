"""Replace the builtins and methods that Python 3 removed.

`unicode`, `long`, `raw_input`, `cmp`, `execfile`, `has_key`, `.next()`, the functions of `string`,
an exception's `message`, `sys.setdefaultencoding` and the class given to `MethodType`.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.guards import python_switches
from chainercompat.migration.queries.provenance import comes_from
from chainercompat.migration.queries.surroundings import is_library_method
from chainercompat.migration.queries.syntax import is_none, is_repeatable, short_name
from chainercompat.migration.rules import (
    Applies,
    Call,
    Code,
    File,
    Fix,
    Part,
    Quoted,
    Rename,
    Replace,
    ReplaceStatement,
    Results,
    Rule,
    call_of,
)

from ._common import builtin, py2

rule = Rule(
    before="""
        def is_known(word, vocabulary):
            return isinstance(word, basestring) and vocabulary.has_key(word)
    """,
    after="""
        def is_known(word, vocabulary):
            return isinstance(word, str) and word in vocabulary
    """,
    applies=Applies.PYTHON2,
)

_RENAMED = {
    "builtins.StandardError": "Exception",
    "builtins.basestring": "str",
    "builtins.long": "int",
    "builtins.raw_input": "input",
    "builtins.unichr": "chr",
    "builtins.unicode": "str",
}
_STRING_FUNCTIONS = ("find", "join", "lower", "replace", "split", "strip", "upper", "zfill")


@rule.references(*_RENAMED, "builtins.file")
def check_renamed(node: ast.expr, file: File) -> Results:
    old = file.name_of(node) or ""
    arguments = file.parent(node).args if file.is_called(node) else []
    decodes = (
        old == "builtins.unicode" and arguments and (arguments[1:] or file.parent(node).keywords)
    )
    if not decodes and (old in _RENAMED or arguments) and not python_switches(node, file):
        new = _RENAMED.get(old, "open")
        message = f"`{short_name(old)}` is `{new}` in Python 3"
        yield Fix(node, message, Replace(node, builtin(new)))


@rule.references("builtins.cmp")
def check_cmp(node: ast.expr, file: File) -> Results:
    if python_switches(node, file):
        return
    call = file.parent(node)
    is_simple = file.is_called(node) and len(call.args) == 2
    if file.plain and is_simple and all(map(is_repeatable, call.args)):
        edit = Replace(call, Code("int({0} > {1}) - int({0} < {1})", *call.args))
    else:
        edit = Replace(node, py2("cmp"))
    yield Fix(node, "`cmp` is gone", edit)


@rule.calls("builtins.execfile", "builtins.apply")
def check_execution(call: Call, file: File) -> Results:
    if not call.node.args or call.is_opaque or python_switches(call.node, file):
        return
    first, *rest = call.node.args
    if call.name == "builtins.execfile":
        code = call_of(builtin("exec"), Code("{}({}).read()", builtin("open"), first), *rest)
    else:
        code = Code(f"{{}}({', '.join(['*{}', '**{}'][: len(rest)])})", first, *rest[:2])
    yield Fix(call.node, f"`{short_name(call.name)}` is gone", Replace(call.node, code))


@rule.calls(*(f"string.{name}" for name in _STRING_FUNCTIONS))
def check_string_function(call: Call, file: File) -> Results:
    name, arguments = short_name(call.name), list[Part](call.node.args)
    if arguments and not call.is_opaque and not call.node.keywords:
        if name == "join":
            arguments = [*(arguments[1:] or [Quoted(" ")]), arguments[0]]
        code = call_of(Code(f"{{}}.{name}", arguments[0]), *arguments[1:])
        yield Fix(call.node, f"`string.{name}` is now only a method", Replace(call.node, code))


@rule.attributes("has_key")
def check_has_key(node: ast.Attribute, file: File) -> Results:
    call = file.parent(node)
    has_one_key = is_library_method(node, file) and len(call.args) == 1
    if has_one_key and type(call.args[0]) is not ast.Starred and not python_switches(node, file):
        outer = file.parent(call)
        is_negated = isinstance(outer, ast.UnaryOp) and isinstance(outer.op, ast.Not)
        code = Code("{} not in {}" if is_negated else "{} in {}", call.args[0], node.value)
        yield Fix(node, "`has_key` is gone", Replace(outer if is_negated else call, code))


@rule.attributes("next")
def check_next(node: ast.Attribute, file: File) -> Results:
    if not is_library_method(node, file) or file.parent(node).args or python_switches(node, file):
        return
    # Chainer's iterators keep the method, and a tar file's is another thing.
    if not file.is_a(node.value, "chainer.dataset.Iterator") and not comes_from(
        node.value, file, "tarfile"
    ):
        is_shadowed = file.scope(node).owner_of("next")
        edit = Replace(file.parent(node), call_of(builtin("next"), node.value))
        yield Fix(node, "`.next()` is gone", Rename(node, "__next__") if is_shadowed else edit)


@rule.attributes("message")
def check_message(node: ast.Attribute, file: File) -> Results:
    name = node.value.id if isinstance(node.value, ast.Name) else None
    for handler in file.ancestors(node) if name and isinstance(node.ctx, ast.Load) else ():
        if isinstance(handler, ast.ExceptHandler) and handler.name == name and handler.type:
            if (file.name_of(handler.type) or "").startswith("builtins."):
                code = call_of(builtin("str"), node.value)
                yield Fix(node, "exceptions have no `message`", Replace(node, code))
            return


@rule.calls("sys.setdefaultencoding")
def check_default_encoding(call: Call, file: File) -> Results:
    statement = file.parent(call.node)
    if isinstance(statement, ast.Expr) and not python_switches(statement, file):
        yield Fix(call.node, "Python 3 has no default encoding to set", ReplaceStatement(statement))


@rule.calls("types.MethodType")
def check_method_type(call: Call, file: File) -> Results:
    if len(call.node.args) == 3 and not python_switches(call.node, file):
        function, owner, _ = call.node.args
        code = Code("{}", function) if is_none(owner) else call_of(call.node.func, function, owner)
        yield Fix(call.node, "`MethodType` takes no class", Replace(call.node, code))
