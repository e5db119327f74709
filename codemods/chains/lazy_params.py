"""Replace `add_uninitialized_param` and `has_uninitialized_params`, gone from Chainer 2.

A lazy parameter is now one without an array, which `initialize` fills. Shims serve where a name is
built at run time, where the order of parameters matters, and for links of other classes.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.kinds import NONE
from chainercompat.migration.inference.models.links import LINK
from chainercompat.migration.inference.values import UNKNOWN
from chainercompat.migration.queries.links import (
    has_lazy_links,
    lazy_names,
    lazy_names_of_class,
    literal_name,
    tests_array_too,
)
from chainercompat.migration.queries.member_order import ordered_links
from chainercompat.migration.queries.objects import stock_class
from chainercompat.migration.queries.syntax import all_arguments, keyword_arguments, literal
from chainercompat.migration.rules import (
    Call,
    Code,
    File,
    Files,
    Fix,
    Part,
    Ref,
    Rename,
    Replace,
    ReplaceStatement,
    Results,
    Rule,
    call_of,
    shim,
)

rule = Rule(
    before="""
        link = L.Linear(None, 3)
        print(link.has_uninitialized_params)
    """,
    after="""
        link = L.Linear(None, 3)
        print(link.W.array is None)
    """,
)

_GONE = "a lazy parameter is now one whose array is None"
_ONLY_W = {f"chainer.links.{name}" for name in ("Linear", "Convolution2D", "Deconvolution2D")}


@rule.attributes("add_uninitialized_param")
def check_declaration(method: ast.Attribute, file: File) -> Results:
    call = file.parent(method)
    if not (file.is_called(method) and file.may_be_a(method.value, LINK)):
        return
    if file.project.ask(_is_plain):
        yield Fix(call, _GONE, Rename(method, "add_param"))
    else:
        name = all_arguments(call)
        yield Fix(call, _GONE, Replace(call, call_of(shim(method.attr), method.value, *name)))


@rule.calls("chainer.Link.add_param")
def check_filling(call: Call, file: File) -> Results:
    if not _may_fill(call) or call.receiver is None:
        return
    if file.project.ask(_is_plain) and _is_simple(call):
        param = Code(f"{{}}.{literal_name(call.node)}", call.receiver)
        lines = [Code("{}.initialize({})", param, call["shape"])]
        if "initializer" in call:
            lines.insert(0, Code("{}.initializer = {}", param, call["initializer"]))
        yield Fix(call.node, _GONE, ReplaceStatement(file.statement(call.node), lines))
    else:
        given = call.node.args[call.takes_self :]
        keywords = keyword_arguments(call.node)
        filling = call_of(shim("add_param"), call.receiver, *given, **keywords)
        yield Fix(call.node, _GONE, Replace(call.node, filling))


@rule.attributes("has_uninitialized_params")
def check_question(node: ast.Attribute, file: File) -> Results:
    if not (isinstance(node.ctx, ast.Load) and file.may_be_a(node.value, LINK)):
        return
    link, array = node.value, _array(file)
    names = lazy_names_of_class(node, file)
    if {stock_class(value) for value in file.values(link)} <= _ONLY_W and not names:
        names = {"W"}
    code: Part = call_of(shim(node.attr), link)
    if len(names) == 1 and _is_identifier(name := names.pop()):
        code = Code(f"{{}}.{name}.{array} is None", link)
    elif file.plain:
        template = f"{{}}(getattr({{}}, name).{array} is None for name in {{}}._params)"
        code = Code(template, Ref("builtins.any"), link, link)
    yield Fix(node, _GONE, Replace(node, code))


@rule.calls("builtins.hasattr")
def check_presence(call: Call, file: File) -> Results:
    project, (link, *rest) = file.project, call.node.args
    name = literal(rest[0]) if rest else None
    is_lazy = name in {"W", *project.ask(lazy_names)} and project.ask(has_lazy_links)
    if is_lazy and _is_identifier(name) and file.is_a(link, LINK) and not tests_array_too(call):
        has_value = f"{{}} and getattr({{}}.{name}, {_array(file)!r}, True) is not None"
        yield Fix(call.node, _GONE, Replace(call.node, Code(has_value, call.node, link)))


def _array(file: File) -> str:
    return "array" if file.target >= 3 else "data"


def _may_fill(call: Call) -> bool:
    names = call.file.project.ask(lazy_names)
    name = literal_name(call.node)
    if "shape" not in call or not names:
        return False
    return name in names or not all(map(_is_identifier, {name, *names}))


def _is_simple(call: Call) -> bool:
    is_statement = isinstance(call.file.parent(call.node), ast.Expr)
    has_initializer = call.values("initializer").isdisjoint({NONE, UNKNOWN})
    is_named = _is_identifier(literal_name(call.node))
    return (
        is_statement and is_named and (call.file.plain or (has_initializer and "dtype" not in call))
    )


def _is_plain(project: Files) -> bool:
    fillings = [call for call in project.calls("chainer.Link.add_param") if _may_fill(call)]
    is_simple = all(map(_is_simple, fillings)) and not project.ask(ordered_links)
    return project.options.plain or is_simple


def _is_identifier(name: object) -> bool:
    return isinstance(name, str) and name.isidentifier()
