"""Puts the results of a matrix into words, JSON or JUnit XML."""

from __future__ import annotations

import collections
import dataclasses
import json
import re
import textwrap
from collections.abc import Sequence
from xml.etree import ElementTree

from chainercompat.environments.matrix import Cell, Status

_QUOTED_LINES = 20
_COLOUR_OR_NOT_XML = re.compile(
    "\x1b\\[[0-9;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"
)
_JUNIT_TAGS = {Status.FAILED: "failure", Status.ERROR: "error", Status.SKIPPED: "skipped"}


def as_text(cells: Sequence[Cell]) -> str:
    lines = []
    for cell in cells:
        if cell.status is Status.FAILED:
            ending = "\n".join(cell.output().splitlines()[-_QUOTED_LINES:])
            lines += [f"{cell.name}: {_reason(cell)}", textwrap.indent(ending, "    "), ""]
    rows = [("Chainer", "Python", "NumPy", "Result", "Time", "Log"), *map(_row, cells)]
    widths = [max(map(len, column)) for column in zip(*rows)]
    lines += ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    counts = collections.Counter(cell.status for cell in cells)
    totals = ", ".join(f"{counts[status]} {status.value}" for status in Status if counts[status])
    return "\n".join([*lines, "", totals])


def _row(cell: Cell) -> tuple[str, ...]:
    time = "-" if cell.exit_code is None else f"{cell.seconds:.1f} s"
    return (
        cell.chainer,
        cell.python or "-",
        cell.numpy or "-",
        cell.status.value,
        time,
        str(cell.log),
    )


def _reason(cell: Cell) -> str:
    return cell.message or f"exit status {cell.exit_code}"


def as_json(cells: Sequence[Cell]) -> str:
    return json.dumps({"cells": list(map(dataclasses.asdict, cells))}, indent=2, default=str)


def as_junit(cells: Sequence[Cell]) -> str:
    counts = collections.Counter(cell.status for cell in cells)
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(
        root,
        "testsuite",
        name="chainercompat matrix",
        tests=str(len(cells)),
        failures=str(counts[Status.FAILED]),
        errors=str(counts[Status.ERROR]),
        skipped=str(counts[Status.SKIPPED]),
    )
    for cell in cells:
        case = ElementTree.SubElement(
            suite, "testcase", classname="matrix", name=cell.name, time=str(cell.seconds)
        )
        if tag := _JUNIT_TAGS.get(cell.status):
            ElementTree.SubElement(case, tag, message=_COLOUR_OR_NOT_XML.sub("", _reason(cell)))
        ElementTree.SubElement(case, "system-out").text = _COLOUR_OR_NOT_XML.sub("", cell.output())
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="us-ascii").decode()


FORMATS = {"text": as_text, "json": as_json, "junit": as_junit}
