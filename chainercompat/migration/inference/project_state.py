"""What the interpreters of all scopes share."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Sequence

from chainercompat.migration.inference.definitions import Class, Function
from chainercompat.migration.inference.environment import Bindings
from chainercompat.migration.inference.modules import ModuleFinder
from chainercompat.migration.inference.scopes import ParsedModule, Scope
from chainercompat.migration.inference.solver import StatementMemo, Task
from chainercompat.migration.inference.values import Flow


class ProjectState:
    def __init__(self, flow: Flow, finder: ModuleFinder, modules: Sequence[ParsedModule]) -> None:
        self.flow = flow
        self.finder = finder
        self.functions: dict[Scope, Function] = {}
        self.classes: dict[Scope, Class] = {}
        # What the names of each loop may hold when a turn begins.
        self.loops: dict[ast.AST, Bindings] = defaultdict(dict)
        # Reads that found nothing, each with its task. None once the read is taken as unknown.
        self.unresolved: dict[ast.AST, Task | None] = {}
        self.memos: list[StatementMemo] = []
        self.settable_attributes = {name for module in modules for name in module.settable_names()}
