"""Turn `volatile=` into `with chainer.no_backprop_mode()`.

Chainer 2 removed the flag, and ignores an assignment to `.volatile`. The block is written if the
volatile Variables are used only within a few statements. If they are passed further on, or the
program reads the flag, they become `v1.Variable`, which carries the flag through every function as
v1 did.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.syntax import is_repeatable
from chainercompat.migration.queries.volatility import (
    VARIABLE,
    Volatile,
    VolatileBlock,
    flagged_variables,
    is_only_copied,
    is_variables_flag,
    volatile_plan,
    volatility_of,
)
from chainercompat.migration.rules import (
    Call,
    Code,
    File,
    Fix,
    Manual,
    Quoted,
    Ref,
    Replace,
    ReplaceStatement,
    Results,
    Rule,
    Wrap,
    call_of,
    negation,
    shim,
)

rule = Rule(
    before="""
        x = Variable(batch, volatile='on')
        y = F.softmax(x)
        print(y.data)
    """,
    after="""
        with chainer.no_backprop_mode():
            x = Variable(batch)
            y = F.softmax(x)
        print(y.data)
    """,
)
_CAUSE = "`volatile` has no effect from 2.0; use `chainer.no_backprop_mode()` round the uses"
rule.symptom("gradients", _CAUSE)
rule.symptom("printed", _CAUSE)


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    calls = {call.node: call for call in flagged_variables(file)}
    for block in file.project.ask(volatile_plan).blocks[file] if calls else ():
        if not any(file.directives.ignores(call.node, rule.name) for call in block.calls):
            drops = [calls.pop(call.node).drop("volatile") for call in block.calls]
            wrap = Wrap(block.statements, _context(block, file))
            yield Fix(block.calls[0].node, "`volatile` is now a block", wrap, *drops)
    for call in calls.values():
        if _decides_nothing(call, file):
            yield Fix(call.node, "`volatile` decides nothing here", call.drop("volatile"))
        elif file.plain and "volatile" in call:
            message = "this builds a graph now: put its uses under `chainer.no_backprop_mode()`"
            yield Manual(call.node, message, call.drop("volatile"))
        elif call.is_direct:
            message = "the flag must travel with this Variable"
            yield Fix(call.node, message, Replace(call.node.func, shim("Variable")))
        elif bases := _stock_bases(call, file):
            swaps = (Replace(base, shim("Variable")) for base in bases)
            yield Fix(call.node, "the subclass needs v1's constructor", *swaps)
        else:
            yield Manual(call.node, "Variable takes no `volatile`: derive from `v1.Variable`")


def _stock_bases(call: Call, file: File) -> list[ast.expr]:
    """Where the class around the call names Variable as its base, or to reach its `__init__`."""
    cls = next((each for each in file.ancestors(call.node) if isinstance(each, ast.ClassDef)), None)
    method = call.node.func
    named = [*cls.bases, method.value] if cls and isinstance(method, ast.Attribute) else []
    return [node for node in named if file.name_of(node) == VARIABLE]


def _context(block: VolatileBlock, file: File) -> Code:
    if volatility_of(block.flag, file) is Volatile.ON:
        return call_of(Ref("chainer.no_backprop_mode"))
    return call_of(Ref("chainer.using_config"), Quoted("enable_backprop"), negation(block.flag))


def _decides_nothing(call: Call, file: File) -> bool:
    kind = volatility_of(call["volatile"], file) if "volatile" in call else Volatile.UNKNOWN
    made = file.project.ask(volatile_plan)
    return (
        kind is Volatile.OFF
        or (kind is Volatile.AUTO and (file.plain or not made.auto_differs))
        or (kind is Volatile.COPIED and (file.plain or not (made.is_carried or made.auto_differs)))
    )


@rule.attributes("volatile")
def check_attribute(node: ast.Attribute, file: File) -> Results:
    if not is_variables_flag(node, file):
        return
    statement, made = file.parent(node), file.project.ask(volatile_plan)
    if isinstance(node.ctx, ast.Load):
        if is_only_copied(node, file) and (
            file.plain or not (made.is_carried or made.auto_differs)
        ):
            return
        if file.plain:
            message = "this is now a bool about the enclosing `no_backprop_mode`, not the Variable"
            code = Code("not {}.enable_backprop", Ref("chainer.config"))
            yield Manual(node, message, Replace(node, code))
        else:
            code = call_of(shim("volatile_of"), node.value)
            yield Fix(node, "a Variable has no `volatile`", Replace(node, code))
    elif file.plain or not (owners := _assigned_together(statement, file)):
        yield Manual(node, "Chainer ignores this: put the uses under `chainer.no_backprop_mode()`")
    elif node.value is owners[0]:
        lines = [call_of(shim("set_volatile"), owner, statement.value) for owner in owners]
        yield Fix(node, "Chainer ignores this assignment", ReplaceStatement(statement, lines))


def _assigned_together(statement: ast.AST, file: File) -> list[ast.expr]:
    """`x` and `t` in `x.volatile = t.volatile = flag`, if a call for each can say the same."""
    if not isinstance(statement, ast.Assign):
        return []
    targets = statement.targets
    flags = [t for t in targets if isinstance(t, ast.Attribute) and is_variables_flag(t, file)]
    can_split = len(targets) == 1 or is_repeatable(statement.value)
    return [flag.value for flag in flags] if can_split and flags == targets else []


@rule.calls("chainer.links.Parameter.__call__", uncertain=True)
def check_parameter_link(call: Call, file: File) -> Results:
    if "volatile" in call and volatility_of(call["volatile"], file) is not Volatile.OFF:
        yield Fix(call.node, "`L.Parameter` ignores its flag", call.through(shim("call")))
