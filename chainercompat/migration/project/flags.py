"""The settings as command-line flags, for `migrate` and for libcst's command alike."""

from __future__ import annotations

import argparse
from collections.abc import Mapping
from typing import Any

from chainercompat.migration.project.settings import CHOICES, LISTS


def add_settings(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(
        "settings, also read from [tool.chainercompat] in pyproject.toml"
    ).add_argument
    add(
        "--target",
        type=int,
        choices=CHOICES["target"],
        help="the Chainer that the result must run on (default: 7)",
    )
    add(
        "--plain",
        action="store_true",
        default=None,
        help="write no shims from chainercompat; report the places that need one",
    )
    names: dict[str, Any] = {"action": "extend", "type": _split, "metavar": "RULE,.."}
    add("--select", **names, help="apply only these rules or topics")
    add("--ignore", **names, help="leave out these rules or topics")
    add("--exclude", action="append", metavar="GLOB", help="leave matching paths alone")
    add(
        "--from",
        type=int,
        choices=CHOICES["from"],
        metavar="N",
        help="the Chainer, 1 to 7, that the code was written for (default: detect it)",
    )
    add(
        "--from-python",
        type=int,
        choices=CHOICES["from-python"],
        help="the Python that the code was written for (default: detect it)",
    )


def given_settings(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The settings among parsed arguments, under the keys of `[tool.chainercompat]`."""
    values = {key: arguments.get(key.replace("-", "_")) for key in (*CHOICES, *LISTS)}
    return {key: value for key, value in values.items() if value is not None}


def _split(names: str) -> list[str]:
    return [name.strip() for name in names.split(",")]
