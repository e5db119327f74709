"""Hides IPython's magics and shell lines from the parser, and brings them back.

A masked line carries its own original in a comment, so it can be moved or indented freely.
"""

from __future__ import annotations

import re

from chainercompat.migration.sources.lexing import end_of_statement

# An unknown call: no rule looks into it, removes it or merges statements across it.
_STAND_IN = "get_ipython()"

_CELL_MAGIC = re.compile(r"\s*%%(\w*)")
_RUNS_PYTHON = {"capture", "debug", "prun", "time", "timeit"}
_TIMED = re.compile(r"([ \t]*)(%(?:time|timeit|prun)(?: +-[nrpls] *\w+| +-[tcqo])* +)(?=\w)")
_MAGIC = re.compile(
    r"""([ \t]*(?:[\w.][\w., \t]*=[ \t]*(?=[%!]))?)  # The indent, and `files = ` before `!ls`.
        ([%!?](?:\\\n(?!\Z)|.)* | [\w.*]+\?\??[ \t]*$)""",
    re.VERBOSE | re.MULTILINE,
)
_WITHOUT_PERCENT = re.compile(
    r"\s*(?:cat|cd|conda|cp|env|less|ll|load_ext|ls|matplotlib|mkdir|more|mv|pip|pylab|rm|run)"
    r" +[^\s=(].*\s*"
)


def is_python(cell: str) -> bool:
    """False for a cell that another language, or a bare `pip install ..`, fills."""
    magic = _CELL_MAGIC.match(cell)
    return magic[1] in _RUNS_PYTHON if magic else not _WITHOUT_PERCENT.fullmatch(cell)


class Mask:
    def __init__(self, notebook: str) -> None:
        tag = "ipython"
        while f"#<{tag}" in notebook:
            tag += "_"
        self._whole = f"{_STAND_IN}  #<{tag}>"
        self._continued = f"#<{tag} continued>"
        self._prefix = f"  #<{tag} prefix>"
        self.end_of_cell = f"{_STAND_IN}  #<{tag} cell>\n"

    def apply(self, cell: str) -> str:
        pieces, start = [], 0
        while start < len(cell):
            end = end_of_statement(cell, start)
            timed = _TIMED.match(cell, start)
            if timed and cell.count("\n", start, end) == 1:
                # What is timed is Python, and must be migrated like the rest.
                pieces.append(f"{timed[1]}{cell[timed.end() : end - 1]}{self._prefix}{timed[2]}|\n")
            elif magic := _MAGIC.match(cell, start):
                end = magic.end() + 1
                hidden = magic[2].replace("\n", "\n" + self._continued)
                pieces.append(f"{magic[1]}{self._whole}{hidden}\n")
            else:
                pieces.append(cell[start:end])
            start = end
        return "".join(pieces)

    def remove(self, cell: str) -> str:
        cell = cell.replace(self._whole, "").replace(self._continued, "")
        timed = rf"(?m)^([ \t]*)(.*){re.escape(self._prefix)}(.*)\|$"
        return re.sub(timed, r"\1\3\2", cell) if self._prefix in cell else cell


def line_magic(masked_line: str) -> str:
    """The magic that the line stands for, without its `%`. Empty for any other line."""
    hidden = re.search(rf"{re.escape(_STAND_IN)}  #<ipython_*>%(.*)", masked_line)
    return hidden[1] if hidden else ""


def path_run_by(magic: str) -> str | None:
    """The file of a `run` magic, with `*` for each variable that IPython fills in."""
    run = re.match(r"""run(?: +-[a-ln-zA-Z]\w*)* +(?:"([^"]+)"|'([^']+)'|([^\s-]\S*))""", magic)
    if run is None:
        return None
    path = re.sub(r"\$\w+|\$?\{[^}]*\}", "*", run[1] or run[2] or run[3])
    return path if "." in path.rpartition("/")[2] else f"{path}.py"
