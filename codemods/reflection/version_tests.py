"""Let a test of Chainer's version come out as it did.

The migration keeps the behaviour of the branch that the old release took, so the test must go on
choosing that branch. It reads `v1.__version__` instead, or that of the project's later release. A
version that is only printed, or whose tests come out the same today, is left alone. A `hasattr` or
an import in a `try` that now picks the other branch is reported, unless it only guards a name that
one of the releases lacks.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.release_probes import (
    chooses_names,
    flipped_switches,
)
from chainercompat.migration.queries.training_mode import obeying_calls, parameter_of
from chainercompat.migration.queries.version_tests import (
    may_decide_otherwise,
    version_reads,
)
from chainercompat.migration.rules import File, Fix, Manual, Replace, Results, Rule, Todo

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
    if file.directives.has_todo(rule.name):
        return
    for switch in flipped_switches(file):
        flagged = [node for node, call in obeying_calls(file).items() if parameter_of(call) in call]
        if any(file.contains(switch, it) for it in file.attributes("using_config", "config")):
            continue
        if any(file.contains(switch, node) for node in flagged):
            yield Todo(switch.test, "the other branch runs now: see that it sets the training mode")
        elif not chooses_names(switch, file):
            yield Manual(switch.test, "the other branch runs now: see that it computes the same")
