"""Makes Python load the user's files in their migrated form."""

from __future__ import annotations

import importlib.util
import keyword
import os
import runpy
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType
from typing import Any

import chainercompat
from chainercompat.errors import ToolError
from chainercompat.runner import CACHE_VARIABLE
from chainercompat.runner.cache import Cache

_INSTALLED = frozenset({"site-packages", "dist-packages"})
_LIBRARIES = tuple(
    os.path.join(os.path.realpath(os.path.dirname(file)), "")
    for file in (os.__file__, chainercompat.__file__)
)
_cache = Cache(os.environ.get(CACHE_VARIABLE, ""))


def is_the_users(path: str) -> bool:
    real = os.path.realpath(path)
    return not (
        path.startswith("<")
        or real.startswith(_LIBRARIES)
        or os.path.dirname(os.path.abspath(path)) == os.path.dirname(sys.executable)
        or _INSTALLED.intersection(real.split(os.sep))
    )


def code_of(path: str) -> CodeType | None:
    """The migrated code of a file of the user's, or None where Python should compile it."""
    try:
        return _cache.code(os.path.realpath(path))
    except ToolError as error:
        print(f"chainercompat: error: {error}", file=sys.stderr)
        raise SystemExit(2) from None


def migrated_text(source: object) -> object:
    """Stands round the first argument of each `exec` and `compile` in the user's code."""
    if isinstance(source, bytes):
        text = source.decode(errors="replace")
        return source if (migrated := _cache.text(text)) is text else migrated
    return _cache.text(source) if isinstance(source, str) else source


def install() -> None:
    # One patch serves `import`, `python -m` and `spec_from_file_location` alike.
    stock_get_code = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        path = os.fspath(loader.path)
        if not is_the_users(path) or not os.path.isfile(path):
            return stock_get_code(loader, name)
        # Going round the stock method also keeps __pycache__ out of the user's tree.
        return code_of(path) or loader.source_to_code(loader.get_data(path), path)

    def compile_script(source: bytes, path: str, mode: str) -> Any:
        return (is_the_users(path) and code_of(path)) or compile(source, path, mode, 0, True)

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign,assignment]
    # A spawned worker loads the main script through `runpy.run_path`.
    vars(runpy)["compile"] = compile_script
    sys.meta_path.append(_ReservedNames())


class _ReservedNames:
    """Finds `async.py` for the `import async_` that the migration writes."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        if name.endswith("_") and keyword.iskeyword(name[:-1].rpartition(".")[2]):
            found = PathFinder.find_spec(name[:-1], path)
            if found and found.origin:
                return importlib.util.spec_from_file_location(name, found.origin)
        return None
