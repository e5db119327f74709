"""Rename whatever is called `async` or `await`, which Python 3.7 reserved.

Variables, attributes, keywords and modules gain an underscore, and so do the strings that
name them in `getattr`, `import_module`, `__all__` and `**kwargs`. A command-line option keeps its
spelling and gets a `dest`.
"""

from __future__ import annotations

import ast
import re

from chainercompat.migration.queries.surroundings import call_taking, callee, taker
from chainercompat.migration.queries.syntax import literal
from chainercompat.migration.rules import (
    Applies,
    File,
    Files,
    Fix,
    Manual,
    Note,
    Quoted,
    Replace,
    Results,
    Rule,
    call_of,
)

rule = Rule(
    before="""
        def run(async=False):
            return async
    """,
    after="""
        def run(async_=False):
            return async_
    """,
    applies=Applies.ALWAYS,
)

_RESERVED = re.compile(r"(?<![^.])(async|await)(?![^.])")
_BY_ATTRIBUTE = tuple(f"builtins.{verb}attr" for verb in ("get", "has", "set", "del"))
_BY_MODULE = ("importlib.import_module", "builtins.__import__")
_LOOKUPS = (".get", ".pop", ".setdefault", ".has_key")


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    if "async" not in file.text and "await" not in file.text:
        return
    for node in file.nodes(ast.Constant):
        text = literal(node) or ""
        found = _RESERVED.search(text.lstrip("-"))
        if found and f"{found[1]}_" in file.project.ask(_renamed):
            yield from _check_string(node, text, found[1], file)
        elif re.search(r"\{(async|await)\b", text) and _is_formatted_with_renamed(node, file):
            renamed = re.sub(r"\{(async|await)\b", r"{\1_", text)
            yield Fix(node, "this field's keyword was renamed", Replace(node, Quoted(renamed)))


@rule.nodes(ast.Module)
def check_package(_: ast.Module, file: File) -> Results:
    path = file.module.path
    if path.name == "__init__.py" and _RESERVED.fullmatch(name := path.parent.name):
        yield Note(f"The modules in {name}/ move to {name}_/. Move any data files there too.")


def _check_string(node: ast.Constant, text: str, name: str, file: File) -> Results:
    message = f"`{name}` is a keyword from Python 3.7 on: renamed to `{name}_`"
    parent, call, function = file.parent(node), call_taking(node, file), taker(node, file)
    is_option = function.endswith((".add_argument", ".add_option"))
    if is_option and call and text == f"--{name}":
        keywords = {keyword.arg or "": keyword.value for keyword in call.keywords}
        if "dest" not in keywords and "" not in keywords:
            code = call_of(call.func, *call.args, **keywords, dest=Quoted(f"{name}_"))
            yield Fix(node, message, Replace(call, code))
    elif (
        (function in _BY_MODULE and _has_module(name, file.project))
        or (text == name and function in _BY_ATTRIBUTE and call and call.args[1:2] == [node])
        or (text == name and is_option and getattr(parent, "arg", "dest") == "dest")
        or (text == name and (_is_exported(node, file) or _names_a_keyword(node, file)))
    ):
        yield Fix(node, message, Replace(node, Quoted(_RESERVED.sub(r"\1_", text))))
    elif text == name and (isinstance(parent, (ast.Subscript, ast.Dict)) or function in _LOOKUPS):
        yield Manual(
            node, f"{message}; rename this key too if it stands for a keyword or attribute"
        )


def _is_exported(node: ast.expr, file: File) -> bool:
    statement = file.statement(node)
    targets = statement.targets if isinstance(statement, ast.Assign) else []
    return any(ast.unparse(target) in ("__all__", "__slots__") for target in targets)


def _names_a_keyword(node: ast.expr, file: File) -> bool:
    """A key of `f(**{..})`, or one that is looked up in a function's own `**kwargs`."""
    parent = file.parent(node)
    if isinstance(parent, ast.Dict):
        outer = file.parent(parent)
        return node in parent.keys and isinstance(outer, ast.keyword) and outer.arg is None
    if isinstance(parent, ast.Call) and callee(parent, file) in _LOOKUPS:
        parent = parent.func
    owner = (
        parent.comparators[0] if isinstance(parent, ast.Compare) else getattr(parent, "value", None)
    )
    function = file.scope(node).node
    if not isinstance(owner, ast.Name) or not isinstance(function, ast.FunctionDef):
        return False
    # A function that has `async_` itself looks for the old keyword on purpose.
    is_ported = any(each.arg.endswith(("async_", "await_")) for each in function.args.args)
    return not is_ported and function.args.kwarg is not None and function.args.kwarg.arg == owner.id


def _is_formatted_with_renamed(node: ast.expr, file: File) -> bool:
    parent = file.parent(node)
    if not isinstance(parent, ast.Attribute) or not file.is_called(parent):
        return False
    return any(keyword.arg in ("async_", "await_") for keyword in file.parent(parent).keywords)


def _has_module(name: str, files: Files) -> bool:
    parts = {part for file in files for part in file.module.path.with_suffix("").parts[-3:]}
    return bool(parts & {name, f"{name}_"})


def _renamed(files: Files) -> set[str]:
    """The new names that the project has, whether this run or an earlier one gave them."""
    names = {f"{name}_" for name in ("async", "await") if _has_module(name, files)}
    for file in files:
        if "async_" in file.text or "await_" in file.text:
            names.update(node.attr for node in file.nodes(ast.Attribute))
            names.update(node.id for node in file.nodes(ast.Name))
            names.update(node.arg or "" for node in file.nodes(ast.keyword))
            names.update(node.arg for node in file.nodes(ast.arg))
            names.update(node.name for node in file.nodes(ast.FunctionDef))
    return names
