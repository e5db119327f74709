"""Finds the numbers in a program's output, leaving out dates, paths and progress bars."""

from __future__ import annotations

import ast
import json
import re
from collections.abc import Iterator
from typing import NamedTuple

_NUMBER = r"[-+]?(?:\d+\.\d*|\.\d+|\d+)(?:[eE][-+]?\d+)?"
_TIME_WORD = (
    r"(?:(?<![a-z])(?:time(?:stamp)?|elapsed|duration|took|eta|speed|throughput|fps|pid)"
    r"|/s(?:ec)?)"
)
_TIME_COLUMN = re.compile(rf"({_TIME_WORD})\W*$", re.IGNORECASE)
_TIME_UNIT = (
    r" ?[(\[]?(?:[mu]?s|secs?|seconds?|min(?:ute)?s?|hours?|fps|[a-z]* ?/ ?s(?:ec(?:ond)?)?)\b"
    rf"(?![\"']?[:= ]+{_NUMBER})"
)
_WORDED_AS_TIME = re.compile(
    rf"{_TIME_WORD}(?: ?[(\[]\w+[)\]])?[\"']?[:= ]+({_NUMBER})(?:{_TIME_UNIT})?"
    rf"|({_NUMBER}|inf){_TIME_UNIT}",
    re.IGNORECASE,
)
_FRACTION = r"(?:\.\d+|,\d{3}(?![.\d]))"  # Of a second. `logging` writes it after a comma.
_INCIDENTAL = re.compile(
    "|".join(
        [
            r"\d{4}[-/]\d\d[-/]\d\d"  # dates, but not a value that follows one
            rf"(?:(?:[T_-]\d| \d\d?[:_-]\d| \d{{6}}(?![.\d]))[\d:_-]*{_FRACTION}?)?",
            r"-?\d+ days?, (?=\d+:\d\d:)",  # a timedelta, as in ProgressBar's estimate
            r"(?<!\d\.)\b20\d{6}[T_.-]?\d{4,6}\b",  # but not the 12 decimals that Python 2 prints
            r"[a-z]{3} [a-z]{3} +\d+ \d+:\d\d:\d\d(?: [a-z]{3,4})? \d{4}\b",  # ctime
            rf"(?:[a-z]{{3}} [a-z]{{3}} +\d+ )?\d+:\d\d:\d\d{_FRACTION}?",  # times of day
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
    r"|(?<=\bBox\()[^,()]+, [^,()]+, (?=\([\d, ]*\), \w+\))"  # Later gym adds a space's bounds.
)
_VALUE = re.compile(
    # Japanese has no space before a number, so only an ASCII letter makes it part of a name.
    rf"(?<![a-z\d_.]){_NUMBER}|(?<=[a-z_])\d+\.\d+(?:e[-+]?\d+)?|(?<=\.\.)(?!\.){_NUMBER}"
    r"|-?\b(?:nan|inf(?:inity)?|true|false|none|null)\b",
    re.IGNORECASE,
)
_NAMESPACE = re.compile(r"[Nn]amespace\(")
_STRING_OR_PUNCTUATION = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[][(){},]""")
_MOST_JOINED = 500
_CONTEXT = 60


class Value(NamedTuple):
    text: str
    label: str  # The last words before it.
    offset: int  # Where its line ends in the output, in bytes.


class Line(NamedTuple):
    wording: str  # The same for every line that one `print` writes.
    values: list[Value]
    times: list[Value]  # Those beside a word or a unit of time, which is their label.
    words: list[str]


def parse(output: bytes) -> Iterator[Line]:
    for text, offset in _joined(_plain_lines(output)):
        text = _SPELLING.sub("", _in_field_order(text))
        text = _INCIDENTAL.sub(" ", _in_key_order(text))
        times = [_time(match, offset) for match in _WORDED_AS_TIME.finditer(text)]
        text = _WORDED_AS_TIME.sub(" ", text) if times else text
        values, words, label, done = [], [], "", 0
        for match in _VALUE.finditer(text):
            if new := _words(text[done : match.start()]):
                words += new
                label = " ".join(new)[-_CONTEXT:]
            values.append(Value(match[0], label, offset))
            done = match.end()
        words += _words(text[done:])
        yield Line(" ".join(dict.fromkeys(words)), values, times, words)


def time_word_in(key: str) -> str:
    """The word of time with which the name of an array ends, if any."""
    match = _TIME_COLUMN.search(key) or _TIME_COLUMN.search(key.removesuffix("s"))
    return match[1].lower() if match else ""


def _time(match: re.Match[str], offset: int) -> Value:
    number = match[1] or match[2]
    return Value(number, " ".join(_words(match[0].replace(number, " "))).lower(), offset)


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
            text = " ".join(_labelled(fields, header))
        if not _NO_CONTENT.search(text):
            yield text, offset - 1


def _labelled(fields: list[str], header: list[str]) -> list[str]:
    if len(fields) == len(header):
        names = (_TIME_COLUMN.sub(r"\1", name) for name in header)
        return [f"{name} {field};" for name, field in zip(names, fields)]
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


def _in_field_order(text: str) -> str:
    """Before Python 3.9 a namespace, such as the parsed arguments, printed its fields sorted."""
    if not (opening := _NAMESPACE.search(text)):
        return text
    head, rest = text[: opening.end()], _in_field_order(text[opening.end() :])
    fields, start, depth = [], 0, 0
    for mark in _STRING_OR_PUNCTUATION.finditer(rest):
        if depth == 0 and mark[0] in (",", ")"):
            fields.append(rest[start : mark.start()].strip())
            start = mark.end()
        depth += (mark[0] in ("(", "[", "{")) - (mark[0] in (")", "]", "}"))
        if depth < 0:
            return head + ", ".join(sorted(fields)) + rest[mark.start() :]
    return head + rest


def _in_key_order(text: str) -> str:
    """Python 2 prints a dict in another order."""
    start, end = text.find("{"), text.rfind("}") + 1
    # An `OrderedDict` keeps its order, and has braces only since Python 3.12.
    if 0 <= start < end and not text[:start].endswith("OrderedDict("):
        for load in (json.loads, ast.literal_eval):
            try:
                return text[:start] + json.dumps(load(text[start:end]), sort_keys=True) + text[end:]
            except (ValueError, SyntaxError, TypeError, RecursionError):
                continue
    return text
