"""Where the standard library's modules and functions went, from six's table."""

from __future__ import annotations

import ast
import functools
import inspect

# Modules that are gone as a whole, and whose members went different ways.
DISSOLVED = frozenset({"StringIO", "cStringIO", "urllib2", "UserDict", "UserList", "UserString"})

_NOT_IN_SIX = {
    "StringIO.StringIO": "io.StringIO",
    "cStringIO.StringIO": "io.StringIO",
    "UserDict.DictMixin": "collections.abc.MutableMapping",
    "operator.div": "chainercompat.py2.div",
    "operator.idiv": "chainercompat.py2.idiv",
    "string.letters": "string.ascii_letters",
    "string.lowercase": "string.ascii_lowercase",
    "string.uppercase": "string.ascii_uppercase",
    "sys.maxint": "sys.maxsize",
}
_MODULES_NOT_IN_SIX = {"commands": "subprocess", "urlparse": "urllib.parse"}


@functools.cache
def modules() -> dict[str, str]:
    rows = [(*row, row[0])[1:3] for row in _rows("MovedModule")]
    moved = {old: new for old, new in rows if "six.moves" not in new}
    return {old: new for old, new in moved.items() if old != new} | _MODULES_NOT_IN_SIX


@functools.cache
def members() -> dict[str, str]:
    found = {}
    for name, old_module, new_module, *names in _rows("MovedAttribute"):
        old = names[0] if names else name
        new = names[1] if names[1:] else old
        # Other rules know when the builtins that stayed need a list around them.
        module = old_module.replace("__builtin__", "builtins")
        if new_module != "builtins" and module not in modules():
            found[f"{module}.{old}"] = f"{new_module}.{new}"
    # In Python 3 these two exist, with another meaning or none that needs changing.
    found = {old: new for old, new in found.items() if not old.startswith(("os.", "pipes."))}
    return found | {"builtins.reload": "importlib.reload"} | _NOT_IN_SIX


@functools.cache
def _rows(kind: str) -> list[list[str]]:
    """On Python 3 six keeps only the new names, so the old ones are read from its source."""
    import six

    calls = [it for it in ast.walk(ast.parse(inspect.getsource(six))) if isinstance(it, ast.Call)]
    rows = [call.args for call in calls if getattr(call.func, "id", "") == kind]
    texts = [[it.value for it in row if isinstance(it, ast.Constant)] for row in rows]
    return [list(map(str, text)) for text, row in zip(texts, rows) if len(text) == len(row)]
