"""Checking only the edited statements finds what checking the whole file finds."""

import ast
import random
from pathlib import Path

import pytest

from chainercompat.migration.editing.abridging import abridged
from chainercompat.migration.editing.layout import OutputLine
from chainercompat.migration.editing.source import Source
from chainercompat.migration.sources.syntax import is_valid, parse

SAMPLES = [Path(module.__file__).read_text("utf-8") for module in (ast, random)]


def unedited(source):
    return [OutputLine(text, number) for number, text in enumerate(source.lines[:-1], 1)]


def damage(lines, rng):
    index = rng.randrange(len(lines))
    line = lines[index]
    texts = [" " + line.text, line.text[1:], line.text[:-1], line.text + "(", "else:", "x = 1"]
    new = OutputLine(rng.choice(texts), line.origin)
    lines[index : index + 1] = rng.choice([[], [new], [new, line], [line, new]])
    if rng.random() < 0.2:
        lines.insert(rng.randrange(len(lines)), lines.pop(rng.randrange(len(lines))))


def test_statements_without_an_edit_are_left_out():
    text = "import a\n\ndef f():\n    b = 1\n    c = (\n        2)\n    return old\n\nprint(f)\n"
    lines = unedited(Source(text))
    lines[6].text = "    return new"
    expected = "pass\n\ndef f():\n    pass\n    return new\n\npass\n"
    assert abridged(lines, Source(text), ast.parse(text)) == expected


def test_nothing_is_left_out_where_a_long_string_changes():
    text = "a = '''\nb'''\nc = 1\n"
    lines = unedited(Source(text))
    lines[0].text = "z = '''"
    assert abridged(lines, Source(text), ast.parse(text)) == text.replace("a", "z")


@pytest.mark.parametrize("seed", range(4))
def test_a_broken_file_is_broken_when_abridged(seed):
    rng, text = random.Random(seed), SAMPLES[seed % 2]
    source, tree = Source(text), ast.parse(text)
    broken = 0
    for _ in range(60):
        damage(lines := unedited(source), rng)
        try:
            parse("".join(f"{line.text}\n" for line in lines))
        except SyntaxError:
            broken += 1
            assert not is_valid(abridged(lines, source, tree))
    assert broken > 10
