"""What the interpreters of all scopes share."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from chainercompat.migration.inference.definitions import Class, Function
from chainercompat.migration.inference.environment import Bindings
from chainercompat.migration.inference.flow import Flow, Memo
from chainercompat.migration.inference.modules import ModuleFinder
from chainercompat.migration.inference.scopes import ParsedModule, Scope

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
