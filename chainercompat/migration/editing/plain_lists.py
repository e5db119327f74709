"""Edits the lists that hold only names, commas and spaces, as `comma_lists` would.

Nearly all do, and importing libcst takes longer than migrating a small project.
"""

from __future__ import annotations

import re

_ARGUMENT = r"(?:\w+=|\*\*?)?_\d+_"
_ARGUMENTS = re.compile(rf"\((?:(?P<opening>\s*)(?P<list>{_ARGUMENT}(?:,\s*{_ARGUMENT})*))?\)")
_GAP = re.compile(r"(,\s*)")
_IMPORT = re.compile(r"(?P<head>(?:from [\w.]+ )?import )(?P<list>[\w.]+(?:, [\w.]+)*)")


def edit_arguments(
    skeleton: str, keywords: tuple[str | None, ...], added: tuple[str, ...], gap: str
) -> str | None:
    """None if the list is not plain."""
    match = _ARGUMENTS.fullmatch(skeleton)
    if not match:
        return None
    parts = _GAP.split(match["list"]) if match["list"] else []
    gaps = parts[1::2]  # The one before each item but the first.
    new = [f"{name}=_{index}_" for index, name in enumerate(added, len(keywords))]
    items: list[str | None] = []
    for item, keyword in zip(parts[::2], keywords):
        if keyword is None:
            items.append(new.pop(0) if new else None)
        else:
            items.append(f"{keyword}={item.rpartition('=')[2]}" if keyword else item)
    for item in new:
        is_one_a_line = gaps and all("\n" in each for each in gaps)
        gaps += [gaps[-1] if is_one_a_line else f",{gap}"] if items else []
        items.append(item)
    text, pending = "", ""
    for kept, before in zip(items, ["", *gaps]):
        # Of the gaps round a dropped item, the one with the most line breaks stays.
        if not pending or before.count("\n") > pending.count("\n"):
            pending = before
        if kept:
            text += (pending if text else match["opening"] or "") + kept
            pending = ""
    return f"({text})"


def drop_imported_names(statement: str, indexes: list[int]) -> str | None:
    match = _IMPORT.fullmatch(statement)
    if not match:
        return None
    names = match["list"].split(", ")
    return match["head"] + ", ".join(name for n, name in enumerate(names) if n not in indexes)
