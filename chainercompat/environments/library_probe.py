"""Run as a script, looks up the dotted names on standard input, and prints JSON line by line."""

from __future__ import annotations

import contextlib
import importlib
import inspect
import json
import sys
import warnings


def look_up(name: str) -> tuple[str, str] | None:
    """The first part of the name that is missing, and the error unless it is merely absent."""
    parts = name.split(".")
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
    return None


def main() -> None:
    del sys.path[0]  # This file's neighbours would hide libraries of the same name.
    warnings.simplefilter("ignore")
    for name in json.load(sys.stdin):
        with contextlib.redirect_stdout(sys.stderr):
            found = look_up(name)
        print("\n" + json.dumps(["looked up", name, found]), flush=True)


if __name__ == "__main__":
    main()
