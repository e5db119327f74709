"""Every relative link in the README, the changelog and the manual leads to a file and a heading."""

import re
from collections import Counter
from pathlib import Path
from urllib.parse import unquote

import pytest

REPOSITORY = Path(__file__).parents[1]
PAGES = sorted([*REPOSITORY.glob("*.md"), *(REPOSITORY / "docs").rglob("*.md")])

FENCED_CODE = re.compile(r"^ *```.*?^ *```", re.MULTILINE | re.DOTALL)
INLINE_CODE = re.compile(r"(`+).+?\1", re.DOTALL)
HEADING = re.compile(r"^#+ +(.+)$", re.MULTILINE)
LINK = re.compile(r"""(?:\]\(|\b(?:src|href)=")([^\s)"]+)""")


def prose(page):
    return FENCED_CODE.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them: a repeated heading gets -1, -2 and so on."""
    titles = (re.sub(r"\]\(.*?\)", "", title) for title in HEADING.findall(prose(page)))
    counts = Counter(re.sub(r"[^\w -]", "", it.strip().lower()).replace(" ", "-") for it in titles)
    return {f"{name}-{n}" if n else name for name, count in counts.items() for n in range(count)}


def broken_links(page):
    links = LINK.findall(INLINE_CODE.sub("", prose(page)))
    return [link for link in links if ":" not in link and not resolves(link, page)]


def resolves(link, page):
    path, _, anchor = unquote(link).partition("#")
    target = page.parent / path if path else page
    if anchor and target.suffix == ".md":
        return target.is_file() and anchor in anchors(target)
    return target.exists()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(REPOSITORY).as_posix())
def test_links_resolve(page):
    assert broken_links(page) == []


def test_a_missing_file_or_heading_is_noticed(tmp_path):
    page = tmp_path / "a.md"
    page.write_text(
        "# `--cpu`, twice\n```\n# Comment\n```\n"
        "[`a`](#--cpu-twice) [b](a.md#--cpu-twice) [c](https://example.org) `table[0](x)`\n"
        "[d](#comment) [e](b.md#any) ![f](b.png)\n"
    )
    assert broken_links(page) == ["#comment", "b.md#any", "b.png"]
