"""The forms in which people save the same program."""

import json


def notebook(cells, version=4, kernel="python3", **layout):
    """A notebook with a text cell first, then `cells` as code, each with an output."""
    key = "input" if version == 3 else "source"
    output = {"output_type": "stream", "text": ['OLD "source": 1e-05\n']}
    entries = [{"cell_type": "markdown", "source": ["OLD"]}] + [
        {"cell_type": "code", "outputs": [output], key: [*_lines(cell)]} for cell in cells
    ]
    body = {"worksheets": [{"cells": entries}]} if version == 3 else {"cells": entries}
    content = {**body, "metadata": {"kernelspec": {"name": kernel}}, "nbformat": version}
    return json.dumps(content, **(layout or {"indent": 1})).encode() + b"\n"


def _lines(cell):
    *whole, last = cell.split("\n")
    return [f"{line}\n" for line in whole] + [last] * bool(last)
