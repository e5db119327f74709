"""The names that the edits use."""

from __future__ import annotations

from chainercompat.migration.rules import Ref


def py2(name: str) -> Ref:
    return Ref(f"chainercompat.py2.{name}")


def builtin(name: str) -> Ref:
    return Ref(f"builtins.{name}")
