"""Finds the rules: every module under `codemods/` that defines `rule`."""

from __future__ import annotations

import functools
import importlib
import inspect
import pkgutil
from collections.abc import Mapping

from chainercompat.migration.model import Options
from chainercompat.migration.rules import Rule

__all__ = ["Rule", "enabled_rules", "rules"]

_PACKAGE = "chainercompat.codemods"


@functools.cache
def rules() -> Mapping[str, Rule]:
    found: dict[str, Rule] = {}
    for info in pkgutil.walk_packages(importlib.import_module(_PACKAGE).__path__, f"{_PACKAGE}."):
        topic, _, stem = info.name.removeprefix(f"{_PACKAGE}.").rpartition(".")
        # A module or folder whose name starts with an underscore holds what rules share.
        if info.ispkg or any(part.startswith("_") for part in (*topic.split("."), stem)):
            continue
        module = importlib.import_module(info.name)
        rule: Rule = module.rule
        rule.name, rule.topic = stem.replace("_", "-"), topic
        rule.summary, _, rule.explanation = (inspect.getdoc(module) or "").partition("\n\n")
        if found.setdefault(rule.name, rule) is not rule:
            raise ValueError(f"two rules are named {rule.name}")
    return found


def enabled_rules(options: Options) -> list[Rule]:
    return [rule for name, rule in rules().items() if options.enables(name)]
