"""Finds the numbers in a program's output, leaving out times, paths and progress bars."""

from __future__ import annotations

import ast
import json
import re
from collections.abc import Iterator
from typing import NamedTuple

_NUMBER = r"[-+]?(?:\d+\.\d*|\.\d+|\d+)(?:[eE][-+]?\d+)?"
_TIME_WORD = r"(?<![a-z])(?:time(?:stamp)?|elapsed|duration|took|eta|speed|throughput|fps|pid)"
_TIME_COLUMN = re.compile(rf"(?:{_TIME_WORD}|/s(?:ec)?)\W*$", re.IGNORECASE)
_INCIDENTAL = re.compile(
    "|".join(
        [
            r"\d{4}[-/]\d\d[-/]\d\d(?:[T_ -]\d[\d:_-]*(?:[.,]\d+)?)?",  # dates
            r"-?\d+ days?, (?=\d+:\d\d:)",  # a timedelta, as in ProgressBar's estimate
            r"(?<!\d\.)\b20\d{6}[T_.-]?\d{4,6}\b",  # but not the 12 decimals that Python 2 prints
            r"(?:[a-z]{3} [a-z]{3} +\d+ )?\d+:\d\d:\d\d(?:[.,]\d+| \d{4}\b)?",  # times of day
            rf"{_TIME_WORD}(?: ?[(\[]\w+[)\]])?[\"']?[:= ]+{_NUMBER}",
            rf"(?:{_NUMBER}|inf) ?[(\[]?(?:[mu]?s|secs?|seconds?|min(?:ute)?s?|hours?|fps"
            rf"|[a-z]* ?/ ?s(?:ec(?:ond)?)?)\b(?![\"']?[:= ]+{_NUMBER})",
            r"\d+\.\d+\.\d+\S*|0x[0-9a-f]+",  # versions and addresses
            r"version_info\([^)]*\)",
            r"\S+\.pyc?[\"']?(?::|, line )\d+",
            r"(?<![\w)\]])(?:~|\.{1,2})?/[a-z_.][^\s\"',:=]*",  # paths
        ]
    ),
    re.IGNORECASE,
)
_NO_CONTENT = re.compile(r"\[[#=>.\- ]*[#=.]{4}[#=>.\- ]*\]|\d%\||\w*Warning: |^Downloading ")
_ESCAPE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
# How Python 2 and 3, and old and new NumPy, spell the same value.
_SPELLING = re.compile(
    r"\bnp\.\w+(?=\()|\bnp\.|\b(?:array|variable)(?=\()|,?\s*(?:dtype=\w+|shape=\([\d, ]*\))"
    r"|(?<=\d)L\b|\b[ub](?=[\"'])|(?:(?<=True)|(?<=False))_"
)
_VALUE = re.compile(
    rf"(?<![\w.]){_NUMBER}|(?<=[a-z_])\d+\.\d+(?:e[-+]?\d+)?"
    r"|-?\b(?:nan|inf(?:inity)?|true|false|none|null)\b",
    re.IGNORECASE,
)
_MOST_JOINED = 500
_CONTEXT = 60


class Value(NamedTuple):
    text: str
    label: str  # The last words before it.
    offset: int  # Where its line ends in the output, in bytes.


class Line(NamedTuple):
    wording: str  # The same for every line that one `print` writes.
    values: list[Value]


def parse(output: bytes) -> Iterator[Line]:
    for text, offset in _joined(_plain_lines(output)):
        text = _INCIDENTAL.sub(" ", _in_key_order(_SPELLING.sub("", text)))
        values, words, label, done = [], [], "", 0
        for match in _VALUE.finditer(text):
            if new := _words(text[done : match.start()]):
                words += new
                label = " ".join(new)[-_CONTEXT:]
            values.append(Value(match[0], label, offset))
            done = match.end()
        yield Line(" ".join(dict.fromkeys(words + _words(text[done:]))), values)


def names_a_time(key: str) -> bool:
    return bool(_TIME_COLUMN.search(key.removesuffix("s")))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d][\w/]*", text)


def _plain_lines(output: bytes) -> Iterator[tuple[str, int]]:
    offset, header = 0, list[str]()
    for raw in output.split(b"\n"):
        # What a terminal would be left showing.
        text = _ESCAPE.sub("", raw.decode(errors="replace")).rstrip("\r").rpartition("\r")[2]
        offset += len(raw) + 1
        fields = text.split()
        if not _VALUE.search(text) and any(map(_TIME_COLUMN.search, fields)):
            header = fields
        elif header and fields and all(map(_VALUE.fullmatch, fields)):
            text = " ".join(_without_time_columns(fields, header))
        if not _NO_CONTENT.search(text):
            yield text, offset - 1


def _without_time_columns(fields: list[str], header: list[str]) -> list[str]:
    if len(fields) == len(header):
        named = zip(header, fields)
        return [f"{name} {field}" for name, field in named if not _TIME_COLUMN.search(name)]
    # PrintReport leaves the cell of a missing value empty.
    return fields[:-1] if len(fields) < len(header) and _TIME_COLUMN.search(header[-1]) else fields


def _joined(lines: Iterator[tuple[str, int]]) -> Iterator[tuple[str, int]]:
    """An array or a dict that runs over several lines, as one: NumPy's wrapping has changed."""
    pieces, depth, offset = [], 0, 0
    for text, offset in lines:
        pieces.append(text)
        depth += sum(map(text.count, "[{")) - sum(map(text.count, "]}"))
        if depth <= 0 or len(pieces) == _MOST_JOINED:
            yield " ".join(pieces), offset
            pieces, depth = [], 0
    yield " ".join(pieces), offset


def _in_key_order(text: str) -> str:
    """Python 2 prints a dict in another order."""
    start, end = text.find("{"), text.rfind("}") + 1
    if 0 <= start < end:
        for load in (json.loads, ast.literal_eval):
            try:
                return text[:start] + json.dumps(load(text[start:end]), sort_keys=True) + text[end:]
            except (ValueError, SyntaxError, TypeError, RecursionError):
                continue
    return text
