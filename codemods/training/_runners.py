"""The edit that the rules for updaters and evaluators share."""

from __future__ import annotations

import ast
from collections.abc import Callable

from chainercompat.migration.queries.runners import Risk, Runner, runner_at
from chainercompat.migration.queries.syntax import short_name
from chainercompat.migration.rules import File, Fix, Manual, Replace, Results


def swap(node: ast.expr, file: File, judge: Callable[[Runner], Risk | None]) -> Results:
    """Puts v1's class at this mention of the stock one, if `judge` finds a risk."""
    name = file.name_of(node) or ""
    runner = runner_at(node, name, file)
    if runner and (risk := judge(runner)):
        if not file.plain:
            yield Fix(node, risk.change, Replace(node, file.shim(short_name(name))))
        elif not isinstance(file.parent(node), ast.Attribute):
            yield Manual(node, f"{risk.change}: {risk.cure}")
