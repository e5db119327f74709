"""Finds the files that use `pkg_resources` only to read the version of a package."""

from __future__ import annotations

import ast
import re

from chainercompat.migration.queries.syntax import literal
from chainercompat.migration.rules import File


def version_lookups(file: File) -> list[ast.Call]:
    """Each `get_distribution('name').version`. None if the file also catches its errors, say."""
    calls = [call.node for call in file.calls("pkg_resources.get_distribution")]
    lookups = [call for call in calls if _reads_a_version(call, file)]
    mentions = set(file.references("pkg_resources.*"))
    return lookups if mentions == {call.func for call in lookups} else []


def _reads_a_version(call: ast.Call, file: File) -> bool:
    name = literal(call.args[0]) if len(call.args) == 1 else None
    is_a_bare_name = re.fullmatch(r"[\w.-]+", name or "")
    return bool(is_a_bare_name) and getattr(file.parent(call), "attr", None) == "version"
