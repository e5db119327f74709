"""Let a test of Chainer's version come out as it did.

Migrated code keeps the behaviour of the branch that the old release took, and an assertion that
asks for that release has to go on passing. A version that is only printed, or whose tests come out
the same today, is left. A `hasattr` that now skips a call with a `train` or `test` flag
is reported.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.guards import parts_of_test
from chainercompat.migration.queries.surroundings import is_call_of
from chainercompat.migration.queries.training_mode import obeying_calls, parameter_of
from chainercompat.migration.queries.version_tests import (
    may_decide_otherwise,
    outcome,
    tests_in,
    version_reads,
)
from chainercompat.migration.rules import File, Fix, Replace, Results, Rule, Todo

rule = Rule(
    before="is_old = chainer.__version__.startswith('1.')",
    after="is_old = v1.__version__.startswith('1.')",
    changed_in=range(2, 8),
)


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    for read in version_reads(file):
        if may_decide_otherwise(read, file):
            message = "today's version number would send the program another way"
            yield Fix(read, message, Replace(read, file.shim("__version__")))


@rule.only(2)
@rule.nodes(ast.Module)
def check_probes(_: ast.Module, file: File) -> Results:
    if not file.calls("builtins.hasattr") or file.directives.has_todo(rule.name):
        return
    flagged = [node for node, call in obeying_calls(file).items() if parameter_of(call) in call]
    for switch in tests_in(file) if flagged else ():
        parts = list(parts_of_test(switch.test, file))
        if not any(is_call_of(*part, "builtins.hasattr") for part in parts):
            continue
        old, new = (outcome(switch.test, file, release) for release in (file.chainer, file.target))
        sets_mode = any(
            file.contains(switch, it) for it in file.attributes("using_config", "config")
        )
        if old != new and not sets_mode and any(file.contains(switch, node) for node in flagged):
            yield Todo(switch.test, "the other branch runs now: see that it sets the training mode")
