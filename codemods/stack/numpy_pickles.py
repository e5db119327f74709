"""Let `np.load` read the pickles that the project keeps.

NumPy 1.16.3 stopped doing so by default. Since a pickle can run code, `allow_pickle=True` is added
only on evidence: the result is unwrapped with `.item()`, the file is named like a pickle, or the
project saves objects with NumPy.
"""

import ast
import re

from chainercompat.migration.inference.definitions import Instance
from chainercompat.migration.queries.definitions import ingredients, origins
from chainercompat.migration.queries.places import mentions
from chainercompat.migration.queries.ragged_rows import is_ragged
from chainercompat.migration.queries.syntax import argument, keyword_arguments, literal
from chainercompat.migration.rules import Applies, Call, File, Files, Fix, Quoted, Results, Rule

rule = Rule(
    before="vocab = np.load(path).item()",
    after="vocab = np.load(path, allow_pickle=True).item()",
    applies=Applies.ALWAYS,
)

_PICKLE_NAME = re.compile(r"\.(pkl|pickle|dump)\b")
_OBJECT_DTYPES = ("builtins.object", "numpy.object", "numpy.object_")


@rule.calls("numpy.load")
def check(call: Call, file: File) -> Results:
    if argument(call.node, 2, "allow_pickle") or call.is_opaque:
        return
    path = argument(call.node, 0, "file")
    strings = (literal(part) or "" for part, _ in ingredients(path, file)) if path else ()
    named_so = any(map(_PICKLE_NAME.search, strings))
    if named_so or _is_unwrapped(call.node, file) or file.project.ask(_saves_objects):
        edits = [call.set("allow_pickle", "True")]
        if file.is_python2 and "encoding" not in call:  # The one that keeps arrays whole.
            edits.append(call.set("encoding", Quoted("latin1")))
        yield Fix(call.node, "`np.load` no longer reads pickles by default", *edits)


def _is_unwrapped(node: ast.expr, file: File) -> bool:
    parent = file.parent(node)
    uses = [node]
    if isinstance(parent, ast.Assign):
        uses = mentions(parent.targets[0], file, ast.Load)
    for user in map(file.parent, uses):
        if isinstance(user, ast.Subscript) and isinstance(user.slice, ast.Constant):
            is_archive_member = isinstance(user.slice.value, str)
            user = file.parent(user) if is_archive_member else user
        is_emptily_indexed = getattr(getattr(user, "slice", None), "elts", None) == []
        if is_emptily_indexed or getattr(user, "attr", None) == "item":
            return True
    return False


def _saves_objects(project: Files) -> bool:
    saves = project.calls("numpy.save", "numpy.savez", "numpy.savez_compressed")
    return any(
        _holds_objects(saved, call.file)
        for call in saves
        for saved in (*call.node.args[1:], *keyword_arguments(call.node).values())
    )


def _holds_objects(node: ast.expr, file: File) -> bool:
    values = file.values(node)
    values |= file.facts.elements(frozenset(v for v in values if v.is_a("builtins.list")))
    if any(value.is_a("builtins.dict") or isinstance(value, Instance) for value in values):
        return True
    for origin, home in origins(node, file):
        if isinstance(origin, ast.Call) and origin.args:
            if (dtype := argument(origin, 1, "dtype")) and home.name_of(dtype) in _OBJECT_DTYPES:
                return True
            origin = origin.args[0]
        if isinstance(origin, ast.expr) and is_ragged(origin, home):
            return True
    return False
