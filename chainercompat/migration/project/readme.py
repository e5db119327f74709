"""The versions of Chainer and of Python that a README names."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

_NUMBER = r"[1-7](?:\.(?:\d+|[x*]))*(?:(?:a|b|rc)\d+)?(?![\dA-Za-z]|\.\d|-[Dd]\b)"
_ONWARDS = r"\+|\s*,?\s*(?:or|and)\s+(?:later|newer|higher|above|greater|up)|\s*以[上降]"
_BEFORE_VERSION = r"[\s:(|*`\]\uff1a\uff08]{0,30}"  # With the wide colon and bracket.
_BETWEEN = r"\s*(?:,\s*(?:or|and)|[,/&]|or|and|(?P<range>to|[-~]))\s*"
_VERSION = re.compile(
    rf"(?P<operator>[<>=]=?|[≥≧]|)\s*(?P<prefix>v|ver\.?\s?|versions?:?\s?|)(?P<number>{_NUMBER})"
    rf"[)*`]{{0,2}}(?P<onwards>{_ONWARDS})?",
    re.IGNORECASE,
)
_NEXT = re.compile(_BETWEEN, re.IGNORECASE)
_LINK_TARGET = re.compile(r"\]\([^)\s]*\)|\s<https?://[^>\s]*>`_+|\w+://[^\s)]+")
_SENTENCE_END = re.compile(r"\n|[.;!]\s|。")
_DENIAL = re.compile(
    r"\b(?:not|cannot|no longer|unsupported|incompatible)\b|n't|非対応|未対応|ません|ない",
    re.IGNORECASE,
)
# A bare digit before a word may count something: "Chainer 2 layer network".
_COUNTS = re.compile(r"\s+(?!(?:or|and|is|with|on|only|to)\b)[A-Za-z]")


class Mention(NamedTuple):
    text: str
    majors: frozenset[int]
    minor: int | None


def is_readme(name: str) -> bool:
    return name.lower().startswith("readme")


def mentions(readme: Path, subject: str) -> list[Mention]:
    """Each version that follows `subject`, but for sentences that say what does not work."""
    try:
        text = readme.read_text(encoding="utf-8-sig", errors="replace")
    except OSError:  # A folder of that name, or a dead link.
        return []
    name = re.compile(rf"(?<![A-Za-z\d_./-]){subject}{_BEFORE_VERSION}", re.IGNORECASE)
    sentences = _SENTENCE_END.split(re.sub(r"(?i)\bver\.\s", "v", _LINK_TARGET.sub("", text)))
    return [
        mention
        for sentence in sentences
        for start in name.finditer(sentence)
        if not _DENIAL.search(sentence)
        for mention in _listed(sentence, start.end(), subject)
    ]


def _listed(sentence: str, position: int, subject: str) -> Iterator[Mention]:
    """As in `2.0, 2.1 and 3.0`, `v2 to v4` and `>=2, <5`."""
    found: list[Mention] = []
    is_range = False
    while version := _VERSION.match(sentence, position):
        is_bare = version["number"].isdigit() and not version["operator"] + version["prefix"]
        if is_bare and subject == "Chainer" and _COUNTS.match(sentence, version.end()):
            break
        majors, minor = _majors(version), re.match(r"\d\.(\d+)", version["number"])
        text = f"{subject} {version[0].strip(' )*`')}"
        if found and version["operator"].startswith("<"):
            found[-1] = found[-1]._replace(majors=found[-1].majors & majors)
        else:
            if is_range:
                majors = majors.union(range(min(found[-1].majors, default=1), max(majors)))
            found.append(Mention(text, majors, int(minor[1]) if minor else None))
        if not (separator := _NEXT.match(sentence, version.end())):
            break
        position, is_range = separator.end(), bool(separator["range"])
    yield from found


def _majors(version: re.Match[str]) -> frozenset[int]:
    major, operator = int(version["number"][0]), version["operator"]
    if version["onwards"] or operator.startswith((">", "≥", "≧")):
        return frozenset(range(major, 8))
    if operator.startswith("<"):
        ends_before = operator == "<" and not version["number"][1:].strip(".0")
        return frozenset(range(1, major + (not ends_before)))
    return frozenset([major])
