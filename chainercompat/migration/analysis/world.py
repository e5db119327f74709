"""What the interpreters of all scopes share."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from chainercompat.migration.analysis.definitions import Class, Function
from chainercompat.migration.analysis.environment import Bindings
from chainercompat.migration.analysis.flow import Flow, Memo
from chainercompat.migration.analysis.modules import ModuleFinder
from chainercompat.migration.analysis.scopes import ParsedModule, Scope

GIVEN_UP = object()


class World:
    def __init__(self, flow: Flow, finder: ModuleFinder, modules: Sequence[ParsedModule]) -> None:
        self.flow = flow
        self.finder = finder
        self.functions: dict[Scope, Function] = {}
        self.classes: dict[Scope, Class] = {}
        self.loops: dict[ast.AST, Bindings] = defaultdict(dict)
        # Reads that found nothing, each with its task. Those that stay so are given up as unknown.
        self.doubts: dict[ast.AST, Any] = {}
        self.memos: list[Memo] = []
        self.settable = {name for module in modules for name in module.settable_names()}
