import codecs
from pathlib import Path

import pytest

from chainercompat.migration.sources import SourceError, load, read

PATH = Path("train.py")


def edit(data, old, new):
    """Replace text within lines, as the editor would. Added lines name the line they follow."""
    document = load(PATH, data)
    lines = [line.replace(old, new) for line in document.text.split("\n")[:-1]]
    origins = [number for number, line in enumerate(lines, 1) for _ in line.split("\n")]
    return document.render("".join(f"{line}\n" for line in lines), origins)


@pytest.mark.parametrize(
    "data",
    [
        b"a = 1\r\nb = OLD\r\n",
        b"a = 1\rb = OLD\r",
        b"a = 1\r\nb = OLD\nc = 3\r",
        b"a = 1\nb = OLD",
        codecs.BOM_UTF8 + b"b = OLD\n",
        b"a = 1\n\x0c\n\x0cb = OLD\n",
        "s = '\u2028\x85'\nb = OLD\n".encode(),
        "# coding: shift_jis 表\nb = OLD  # 表示\n".encode("shift_jis"),
        "#!/usr/bin/python 日本\n# coding: euc-jp\nb = OLD, '語'\n".encode("euc-jp"),
        "# coding: latin-1\nb = OLD, 'é'\n".encode("latin-1"),
        b"# coding: cp932\n# \x87\x90 has a second encoding\nb = OLD\n",
    ],
)
def test_an_edit_changes_no_other_byte(data):
    assert edit(data, "OLD", "NEW") == data.replace(b"OLD", b"NEW")


@pytest.mark.parametrize("data", [b"", b"\n", codecs.BOM_UTF8, b"# only a comment"])
def test_files_without_code_come_back_as_they_were(data):
    assert edit(data, "OLD", "NEW") == data


def test_added_lines_take_the_line_end_of_their_neighbour():
    assert edit(b"a\nb\r\nc\n", "b", "b\nd") == b"a\nb\r\nd\r\nc\n"
    assert edit(b"a\r\nb", "b", "b\nd") == b"a\r\nb\r\nd"


def test_lines_can_be_moved_and_deleted():
    assert load(PATH, b"a\r\nb\nc").render("c\na\n", [3, 1]) == b"c\r\na"


@pytest.mark.parametrize(
    ("data", "line", "cause"),
    [
        ("a = 1\n# 日本語\n".encode("shift_jis"), 2, "not valid utf-8"),
        (b"# coding: klingon\n", 1, "unknown encoding"),
        (b"# coding: hex\n", 1, "not valid hex"),
        (b"a = 1\nb = (\n", 2, "not valid in Python 2 or 3"),
        (b"print 'a'\nprint 'b'\nc = = 1\n", 3, "invalid Python 2 syntax"),
        (b"a\nx = 1" + b" + 1" * 1100 + b"\n", 2, "nested more than 1,000"),
        (b"if a: pass\n" + b"elif a: pass\n" * 1100, None, "nested more than 1,000"),
        (b"a" + b".b()" * 200_000, None, "nested more than 1,000"),
        (b"#" * 5_000_001, None, "limit of 5 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(data, line, cause):
    with pytest.raises(SourceError, match=cause) as caught:
        load(PATH, data)
    assert caught.value.path == PATH
    assert line in (None, caught.value.line)


def test_long_flat_code_is_within_the_limits():
    assert load(PATH, b"x = [" + b"-1.5, " * 20_000 + b"]\ny = 1" + b" + 1" * 900).tree


def test_a_missing_file_is_a_source_error(tmp_path):
    with pytest.raises(SourceError, match="No such file"):
        read(tmp_path / "gone.py")


def test_an_edit_that_the_encoding_cannot_hold_is_refused():
    with pytest.raises(SourceError, match="save the file as UTF-8"):
        edit(b"# coding: latin-1\nOLD\n", "OLD", "日本")


def test_invalid_escapes_raise_no_warning(recwarn):
    load(PATH, rb"pattern = '\d'")
    assert not recwarn.list
