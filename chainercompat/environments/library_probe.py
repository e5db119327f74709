"""Run as a script, looks up the dotted names on standard input, and prints JSON line by line.

`numpy.reshape(newshape=)` asks for a keyword of that function.
"""

from __future__ import annotations

import contextlib
import importlib
import inspect
import json
import sys
import warnings
from typing import Any


def look_up(name: str) -> tuple[str, str] | None:
    """The first part of the name that is missing, and the error unless it is merely absent."""
    dotted, _, keyword = name.removesuffix("=)").partition("(")
    parts = dotted.split(".")
    owner: object = None
    for count, part in enumerate(parts, start=1):
        path = ".".join(parts[:count])
        if count > 1 and not (inspect.ismodule(owner) or inspect.isclass(owner)):
            return None  # What another object has may depend on the run.
        try:
            has_it = count > 1 and hasattr(owner, part)
            if not has_it and inspect.isclass(owner):
                return path, ""
            owner = getattr(owner, part) if has_it else importlib.import_module(path)
        except (Exception, SystemExit) as error:
            is_absent = isinstance(error, ModuleNotFoundError) and error.name == path
            cause = f"{type(error).__name__}: {error}".strip().partition("\n")[0]
            return path, "" if is_absent else cause
    return (name, "") if keyword and _refuses(owner, keyword) else None


def _refuses(function: Any, keyword: str) -> bool:
    """A decorator may take more than the signature shows, such as a parameter's old name."""
    code = function.__init__ if inspect.isclass(function) else function
    if inspect.isfunction(code) and hasattr(code, "__wrapped__"):
        return False
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):  # Compiled code need not say.
        return False
    return not any(
        it.kind is it.VAR_KEYWORD or (it.name == keyword and it.kind is not it.POSITIONAL_ONLY)
        for it in parameters
    )


def main() -> None:
    del sys.path[0]  # This file's neighbours would hide libraries of the same name.
    warnings.simplefilter("ignore")
    for name in json.load(sys.stdin):
        with contextlib.redirect_stdout(sys.stderr):
            found = look_up(name)
        print("\n" + json.dumps(["looked up", name, found]), flush=True)


if __name__ == "__main__":
    main()
