"""What the interpreters of all scopes share."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Sequence

from chainercompat.migration.analysis.definitions import Class, Function
from chainercompat.migration.analysis.environment import Bindings
from chainercompat.migration.analysis.flow import Flow, Memo, Task
from chainercompat.migration.analysis.modules import ModuleFinder
from chainercompat.migration.analysis.scopes import ParsedModule, Scope


class World:
    def __init__(self, flow: Flow, finder: ModuleFinder, modules: Sequence[ParsedModule]) -> None:
        self.flow = flow
        self.finder = finder
        self.functions: dict[Scope, Function] = {}
        self.classes: dict[Scope, Class] = {}
        self.loops: dict[ast.AST, Bindings] = defaultdict(dict)
        # Reads that found nothing. Those that stay so are given up as unknown.
        self.dry: dict[ast.AST, Task | None] = {}
        self.given_up: set[ast.AST] = set()
        self.memos: dict[ast.AST, Memo] = {}
        self.settable = {name for module in modules for name in module.settable_names()}
