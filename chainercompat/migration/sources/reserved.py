"""`async` and `await` were ordinary names until Python 3.7. They gain an underscore."""

from __future__ import annotations

import re
from pathlib import Path

from chainercompat.migration.sources.changes import RESERVED_NAMES, Change
from chainercompat.migration.sources.errors import Refusal
from chainercompat.migration.sources.lexing import COMMENT, STRING, position

RESERVED = ("async", "await")

_NAME = r"\b(?P<name>(?:async|await)_?)\b"
_TOKEN = re.compile(rf"{COMMENT}|(?P<formatted>\b[rR]?[fF][rR]?)?(?:{STRING})|{_NAME}")
_FIELD = re.compile(r"\{\{|\{[^{}]*")
_COROUTINE = re.compile(r"async[ \t]+def\b")
_AS_KEYWORD = re.compile(
    r"async\s+(?:def|for|with)\b|await(?:\s*[(\[]|[ \t]+(?!(?:and|or|i[fns]|else|for|as)\b)\w)"
)


def rename(text: str) -> tuple[str, list[Change]]:
    if not any(name in text for name in RESERVED):
        return text, []
    names = _names(text, 0, len(text))
    has_coroutines = any(_COROUTINE.match(text, match.start()) for match in names)
    taken = {match["name"] for match in names if not _is_alias(match)}
    pieces, done, changes = [], 0, []
    for match in names:
        name = match["name"]
        if name not in RESERVED or (has_coroutines and _AS_KEYWORD.match(text, match.start())):
            continue
        line, column = position(text, match.start())
        if f"{name}_" in taken and not text.startswith(f" as {name}_", match.end()):
            raise Refusal(f"`{name}` is reserved and `{name}_` is taken; rename one of them", line)
        message = f"`{name}` is a keyword from Python 3.7 on: renamed to `{name}_`"
        changes.append(Change(line, column, RESERVED_NAMES, message))
        pieces += [text[done : match.end()], "_"]
        done = match.end()
    return "".join(pieces) + text[done:], changes


def new_path(path: Path) -> Path | None:
    """Where a module must move if it, or a package around it, has a reserved name."""
    parts = list(path.parts)
    if path.suffix == ".py" and path.stem in RESERVED:
        parts[-1] = f"{path.stem}_.py"
    for index, part in enumerate(path.parts[:-1]):
        if part in RESERVED:
            around = Path(*path.parts[:index])
            # The package's own `__init__.py` may have moved in an earlier run.
            if any((around / name / "__init__.py").exists() for name in (part, f"{part}_")):
                parts[index] = f"{part}_"
    return None if tuple(parts) == path.parts else Path(*parts)


def _names(text: str, start: int, end: int) -> list[re.Match[str]]:
    found = []
    for match in _TOKEN.finditer(text, start, end):
        if match["name"]:
            found.append(match)
        elif match["formatted"]:
            for field in _FIELD.finditer(text, *match.span()):
                found += _names(text, *field.span())
    return found


def _is_alias(match: re.Match[str]) -> bool:
    """Whether this is the second name of `import async as async_`."""
    return match.string.endswith(f"{match['name'][:-1]} as ", 0, match.start())
