import json
from pathlib import Path

import pytest

from chainercompat.migration.model import Location
from chainercompat.migration.sources import SourceError, load
from support.forms import notebook

PATH = Path("lesson.ipynb")


def edit(data, old="OLD", new="NEW"):
    document = load(PATH, data)
    return document.render(document.text.replace(old, new), [])


@pytest.mark.parametrize("version", [3, 4])
@pytest.mark.parametrize(
    "layout",
    [{"indent": 1, "ensure_ascii": False}, {"indent": 2}, {"separators": (",", ":")}],
)
def test_only_the_edited_lines_of_the_json_change(version, layout):
    def saved(*middle):
        cells = ["import os", "\n".join(["a = '日本'", *middle]), ""]
        return notebook(cells, version, **layout)

    assert edit(saved("b = OLD"), "OLD", "1\nc = '語'") == saved("b = 1", "c = '語'")


@pytest.mark.parametrize(
    "cell",
    [
        "%matplotlib inline\nx = OLD",
        "def f():\n    !echo 'it (\n    %env A=1\n    return OLD",
        "files = !ls\nnp.dot?\n?np\nx = OLD",
        "!wget a \\\n   b\nx = OLD",
        "x = (1\n% OLD\n!= 2)\ny = '''\n%s\n'''",
        "%%time\nx = OLD",
        "%time x = f(OLD)  # slow\nif x:\n  %timeit -n 3 f(OLD)",
        "%time !ls\nx = OLD",
        " x = OLD\n y = 2",
        "a = 1\r\nx = OLD\r\n",
        "x = OLD  #<ipython>",
    ],
)
def test_python_is_edited_and_magics_are_kept(cell):
    assert not load(PATH, notebook([cell])).skipped
    assert edit(notebook([cell])) == notebook([cell.replace("OLD", "NEW")])


@pytest.mark.parametrize("cell", ["%%bash\necho OLD", "pip install OLD"])
def test_cells_in_other_languages_are_not_read(cell):
    document = load(PATH, notebook([cell]))
    assert (document.text, document.skipped) == ("", [])


def test_a_source_saved_as_one_string_stays_one():
    data = b'{"nbformat": 4, "cells": [{"cell_type": "code", "source": "a\\nOLD"}]}'
    assert edit(data) == data.replace(b"OLD", b"NEW")


def test_python2_cells_are_converted_and_findings_name_the_cell():
    document = load(PATH, notebook(["print(1, end='')", "%pwd\nprint 2"]))
    assert [finding.location for finding in document.conversions] == [Location(2, 1, cell=3)]
    assert document.locate(document.text.split("\n").index("print(2)") + 1, 4) == Location(2, 5, 3)
    assert document.render(document.text, []) == notebook(["print(1, end='')", "%pwd\nprint(2)"])


@pytest.mark.parametrize("cell", ["a = 1\nb = = OLD", "%%writefile net.py\nimport chainer"])
def test_a_cell_that_cannot_be_migrated_is_reported_and_the_others_go_on(cell):
    data = notebook([cell, "x = OLD"])
    (finding,) = load(PATH, data).skipped
    assert (finding.location.cell, finding.tier) == (2, "manual")
    assert edit(data) == notebook([cell, "x = NEW"])


def test_an_edit_across_cells_is_refused():
    document = load(PATH, notebook(["a", "b"]))
    wrapped = "with c:\n" + "".join(f"  {line}\n" for line in document.text.splitlines())
    with pytest.raises(SourceError, match="across two cells"):
        document.render(wrapped, [])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ([], '"nbformat" is missing'),
        ({"nbformat": 2}, "format 2"),
        ({"nbformat": 4, "cells": [{"cell_type": "code", "source": [1]}]}, "cell 1"),
    ],
)
def test_malformed_notebooks_are_refused(content, cause):
    with pytest.raises(SourceError, match=cause):
        load(PATH, json.dumps(content).encode())
