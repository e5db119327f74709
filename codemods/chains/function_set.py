"""Replace `FunctionSet`, which Chainer 2 removed.

It becomes a `Chain`. But a Chain does not train a link that is assigned to it later, and has no
`parameters` or `gradients`: a project that relies on those gets `v1.FunctionSet`.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.function_sets import (
    FUNCTION_SET,
    OWN_MEMBERS,
    becomes_chain,
    link_assignments,
)
from chainercompat.migration.rules import (
    Call,
    Code,
    File,
    Fix,
    Manual,
    Part,
    Ref,
    Replace,
    Results,
    Rule,
    Wrap,
    shim,
)

rule = Rule(
    before="""
        model = chainer.FunctionSet(l1=L.Linear(3, 2))
        optimizers.SGD().setup(model.collect_parameters())
    """,
    after="""
        model = chainer.Chain(l1=L.Linear(3, 2))
        optimizers.SGD().setup(model)
    """,
)
rule.symptom("parameters", "a `FunctionSet` registered what was assigned; use `init_scope()`")

_GONE = "`FunctionSet` is gone"


def _successor(file: File) -> Ref:
    return Ref("chainer.Chain") if file.project.ask(becomes_chain) else shim("FunctionSet")


@rule.references(FUNCTION_SET)
def check_reference(node: ast.expr, file: File) -> Results:
    yield Fix(node, _GONE, Replace(node, _successor(file)))


@rule.attributes("collect_parameters")
def check_collect(method: ast.Attribute, file: File) -> Results:
    if file.is_called(method) and file.may_be_a(method.value, FUNCTION_SET):
        call = file.parent(method)
        targets = getattr(file.parent(call), "targets", ())
        if any(isinstance(target, (ast.Tuple, ast.List)) for target in targets):
            yield Manual(call, "from Chainer 1.2 this gives the set itself, not a pair of tuples")
        else:
            yield Fix(call, "an optimizer is set up on the link", Replace(call, method.value))


@rule.nodes(ast.Module)
def check_plain_assignments(_: ast.Module, file: File) -> Results:
    for target in link_assignments(file) if file.plain else ():
        statement = file.statement(target)
        if file.is_a(target.value, FUNCTION_SET) and file.source.stands_alone(statement):
            scope = Code("{}.init_scope()", ast.unparse(target.value))
            yield Fix(target, "a Chain registers only in `init_scope`", Wrap([statement], scope))
        elif file.project.calls(FUNCTION_SET):
            yield Manual(target, "if this was a FunctionSet, register the link with `add_link`")


@rule.calls("builtins.setattr")
def check_plain_setattr(call: Call, file: File) -> Results:
    given = call.node.args
    on_set = len(given) == 3 and file.is_a(given[0], FUNCTION_SET)
    if file.plain and on_set and file.may_be_a(given[2], "chainer.Link"):
        message = "a Chain registers a link only through `add_link`, and each name only once"
        yield Manual(call.node, message, Replace(call.node, Code("{}.add_link({}, {})", *given)))


@rule.attributes(*OWN_MEMBERS)
def check_plain_members(node: ast.Attribute, file: File) -> Results:
    if not (file.plain and file.is_a(node.value, FUNCTION_SET)):
        return
    if file.is_called(node) or not isinstance(node.ctx, ast.Load):
        yield Manual(node, f"a Chain has no `{node.attr}`; assign to each of `params()`")
        return
    field = "grad" if node.attr == "gradients" else "array" if file.target >= 3 else "data"
    arrays: Part = Code(f"tuple(param.{field} for param in {{}}.params())", node.value)
    yield Manual(node, "these arrays are not in the order of registration", Replace(node, arrays))
