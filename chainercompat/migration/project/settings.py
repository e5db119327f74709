"""Joins `[tool.chainercompat]` in the project's `pyproject.toml` with the command line."""

from __future__ import annotations

import difflib
import sys
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from chainercompat.errors import ToolError
from chainercompat.migration.engine.registry import rules
from chainercompat.migration.model import Options

CHOICES: dict[str, tuple[int, ...]] = {
    "target": (2, 7),
    "plain": (True, False),
    "from": (1, 2, 3, 4, 5, 6, 7),
    "from-python": (2, 3),
}
LISTS = ("select", "ignore", "exclude")
# A rule that has moved is still selected by the topic that it was released in.
_FORMER_TOPICS = {"image-resizing": "python2"}


@dataclass(frozen=True)
class Settings:
    options: Options
    exclude: tuple[str, ...] = ()


def load_settings(root: Path, flags: Mapping[str, Any]) -> Settings:
    """`flags` has the keys of the table. They replace its values, but add to what it leaves out."""
    file = root / "pyproject.toml"
    try:
        table = _checked(_read_table(file))
    except (ToolError, OSError, ValueError) as error:
        raise ToolError(f"{file}: {error}") from error
    given = _checked(dict(flags))
    values = {**table, **given}
    ignored_by_table = table.get("ignore", frozenset()) - given.get("select", frozenset())
    options = Options(
        target=values.get("target", Options.target),
        plain=values.get("plain", Options.plain),
        select=values.get("select"),
        ignore=ignored_by_table | given.get("ignore", frozenset()),
        from_chainer=values.get("from"),
        from_python=values.get("from-python"),
    )
    return Settings(options, (*table.get("exclude", ()), *given.get("exclude", ())))


def rules_named(names: Iterable[str]) -> frozenset[str]:
    """Each name is a rule, or a topic, which stands for all its rules."""
    known = rules()
    found: set[str] = set()
    for name in names:
        in_topic = [n for n in known if name in (known[n].topic, _FORMER_TOPICS.get(n))]
        matches = [name] if name in known else in_topic
        if not matches:
            hint = _suggestion(name, {*known, *(rule.topic for rule in known.values())})
            raise ToolError(f"unknown rule {name!r}{hint}; `chainercompat rules` lists them")
        found.update(matches)
    return frozenset(found)


def _read_table(file: Path) -> Any:
    data = file.read_bytes() if file.is_file() else b""
    if b"chainercompat" not in data:
        return {}
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib
    tools = tomllib.loads(data.decode()).get("tool")
    return tools.get("chainercompat", {}) if isinstance(tools, dict) else {}


def _checked(table: Any) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise ToolError("tool.chainercompat must be a table")
    for key, value in table.items():
        if key in LISTS:
            if not (isinstance(value, list) and all(isinstance(each, str) for each in value)):
                raise ToolError(f"{key} must be a list of strings, not {value!r}")
        elif key not in CHOICES:
            raise ToolError(f"unknown setting {key!r}{_suggestion(key, [*CHOICES, *LISTS])}")
        elif type(value) is not type(CHOICES[key][0]) or value not in CHOICES[key]:
            allowed = ", ".join(str(choice).lower() for choice in CHOICES[key])
            raise ToolError(f"{key} must be one of {allowed}, not {value!r}")
    return {
        key: rules_named(value) if key in ("select", "ignore") else value
        for key, value in table.items()
    }


def _suggestion(name: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(name, known, n=1)
    return f" (did you mean {close[0]!r}?)" if close else ""
