"""Rename whatever is called `async` or `await`, which Python 3.7 reserved.

Variables, attributes, keywords and modules gain an underscore, and so do the strings that
name them in `getattr`, `import_module`, `__all__` and `**kwargs`. A command-line option keeps its
spelling and gets a `dest`.
"""

from __future__ import annotations

import ast
import re

from chainercompat.migration.queries.names_in_strings import (
    LOOKUPS,
    has_module,
    is_exported,
    is_formatted_with_renamed,
    names_a_keyword,
    renamed_words,
)
from chainercompat.migration.queries.surroundings import call_taking, consumer
from chainercompat.migration.queries.syntax import literal
from chainercompat.migration.rules import (
    Applies,
    File,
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


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    if "async" not in file.text and "await" not in file.text:
        return
    for node in file.nodes(ast.Constant):
        text = literal(node) or ""
        found = _RESERVED.search(text.lstrip("-"))
        if found and f"{found[1]}_" in file.project.ask(renamed_words):
            yield from _check_string(node, text, found[1], file)
        elif re.search(r"\{(async|await)\b", text) and is_formatted_with_renamed(node, file):
            renamed = re.sub(r"\{(async|await)\b", r"{\1_", text)
            yield Fix(node, "this field's keyword was renamed", Replace(node, Quoted(renamed)))


@rule.nodes(ast.Module)
def check_package(_: ast.Module, file: File) -> Results:
    path = file.module.path
    if path.name == "__init__.py" and _RESERVED.fullmatch(name := path.parent.name):
        yield Note(f"The modules in {name}/ move to {name}_/. Move any data files there too.")


def _check_string(node: ast.Constant, text: str, name: str, file: File) -> Results:
    message = f"`{name}` is a keyword from Python 3.7 on: renamed to `{name}_`"
    parent, call, function = file.parent(node), call_taking(node, file), consumer(node, file)
    is_option = function.endswith((".add_argument", ".add_option"))
    if is_option and call and text == f"--{name}":
        keywords = {keyword.arg or "": keyword.value for keyword in call.keywords}
        if "dest" not in keywords and "" not in keywords:
            code = call_of(call.func, *call.args, **keywords, dest=Quoted(f"{name}_"))
            yield Fix(node, message, Replace(call, code))
    elif (
        (function in _BY_MODULE and has_module(name, file.project))
        or (text == name and function in _BY_ATTRIBUTE and call and call.args[1:2] == [node])
        or (text == name and is_option and getattr(parent, "arg", "dest") == "dest")
        or (text == name and (is_exported(node, file) or names_a_keyword(node, file)))
    ):
        yield Fix(node, message, Replace(node, Quoted(_RESERVED.sub(r"\1_", text))))
    elif text == name and (isinstance(parent, (ast.Subscript, ast.Dict)) or function in LOOKUPS):
        yield Manual(
            node, f"{message}; rename this key too if it stands for a keyword or attribute"
        )
