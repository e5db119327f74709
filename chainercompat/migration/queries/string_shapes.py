"""What is known of a string that the program builds: its text, with `*` for each unknown part."""

from __future__ import annotations

import ast
import itertools
import re
from collections.abc import Iterable

from chainercompat.migration.inference.kinds import NUMBERS, patterns
from chainercompat.migration.inference.values import UNKNOWN
from chainercompat.migration.queries.definitions import origins
from chainercompat.migration.queries.functions import argument_for, callers
from chainercompat.migration.queries.surroundings import callee
from chainercompat.migration.rules.files import File

ANYTHING = "*"
NUMBER = "\1"  # A part that is known to be a number.
_MOST_SHAPES = 16
_DEEPEST = 12
_PERCENT = re.compile(r"%(?:\(\w*\))?[-+ #0]*\d*(?:\.\d+)?([a-zA-Z%])")
_BRACES = re.compile(r"\{\{|\}\}|\{[^{}]*\}")
_SAME_TEXT = frozenset(
    {"builtins.str", "builtins.sorted", "builtins.list", "glob.glob", "glob.iglob", "pathlib.Path"}
    | {f"os.path.{name}" for name in ("abspath", "realpath", "normpath")}
    | {"chainercompat.py2.expression"}
)


def shapes_of(node: ast.expr, file: File, depth: int = 0) -> list[str]:
    """A list of strings stands for its elements, and a path object for its text."""
    if depth > _DEEPEST:
        return [ANYTHING]
    found = [
        shape
        for origin, home in origins(node, file)
        for shape in _shapes(getattr(origin, "iter", origin), home, depth + 1)
    ]
    return _few(found)


def _few(shapes: Iterable[str]) -> list[str]:
    found = list(dict.fromkeys(shapes))
    return found if 0 < len(found) <= _MOST_SHAPES else [ANYTHING]


def _joined(parts: list[list[str]], separator: str = "") -> list[str]:
    rows = itertools.islice(itertools.product(*parts), _MOST_SHAPES + 1)
    return _few(map(separator.join, rows))


def _shapes(node: ast.AST, file: File, depth: int) -> list[str]:
    def of(part: ast.expr) -> list[str]:
        return shapes_of(part, file, depth)

    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return [node.value]
    if file.values(node) <= NUMBERS:
        return [NUMBER]
    if isinstance(node, ast.Name) and node.id == "__file__":
        return [file.module.path.as_posix()]
    if isinstance(node, ast.JoinedStr):
        return _joined([of(part) for part in node.values])
    if isinstance(node, ast.FormattedValue):
        return of(node.value)
    if isinstance(node, ast.IfExp):
        return of(node.body) + of(node.orelse)
    if isinstance(node, (ast.List, ast.Tuple)):
        return [shape for part in node.elts for shape in of(part)]
    if isinstance(node, ast.Subscript) and isinstance(node.value, ast.Call):
        is_listing = callee(node.value, file) in ("glob.glob", "builtins.sorted")
        return of(node.value) if is_listing else [ANYTHING]
    if isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Add, ast.Div)):
        return _joined([of(node.left), of(node.right)], "/" * isinstance(node.op, ast.Div))
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mod):
        given = [of(part) for part in getattr(node.right, "elts", [node.right])]
        return [shape for text in of(node.left) for shape in _percent_filled(text, given)]
    if isinstance(node, ast.Call):
        return _made_by(node, file, [of(part) for part in node.args], depth)
    if isinstance(node, ast.Name) and (definitions := origins(node, file)) != [(node, file)]:
        return of(node) if (node, file) not in definitions else [ANYTHING]
    if isinstance(node, ast.Name) and (passed := _arguments_for(node, file)):
        return [shape for each, home in passed for shape in shapes_of(each, home, depth)]
    return patterns(file.values(node))


def _arguments_for(name: ast.Name, file: File) -> list[tuple[ast.expr, File]]:
    """What each call passes for a parameter that is never assigned. Empty unless all are known."""
    scope = file.scope(name)
    function = file.facts.function(scope)
    if function is None or name.id not in function.positional or UNKNOWN in file.values(name):
        return []
    if any(isinstance(each.ctx, ast.Store) for each in file.names(name.id, scope.node)):
        return []
    calls = file.project.ask(callers)[scope]
    given = [(it, home) for call, home in calls if (it := argument_for(name.id, function, call))]
    are_direct = all(scope in home.facts.targets(call) for call, home in calls)
    return given if are_direct and len(given) == len(calls) else []


def _made_by(call: ast.Call, file: File, given: list[list[str]], depth: int) -> list[str]:
    name = callee(call, file)
    if name in _SAME_TEXT and len(given) == 1:
        return given[0]
    if name in ("os.path.join", "pathlib.Path"):
        return _joined(given, "/")
    if name == "os.path.dirname" and given:
        return [ANYTHING if it.endswith(ANYTHING) else it.rpartition("/")[0] for it in given[0]]
    if name == ".format" and isinstance(call.func, ast.Attribute):
        templates = shapes_of(call.func.value, file, depth)
        return [shape for text in templates for shape in _braces_filled(text, given)]
    return patterns(file.values(call))


def _percent_filled(template: str, given: list[list[str]]) -> list[str]:
    texts, waiting = _PERCENT.split(template)[::2], iter(given)
    parts = [[texts[0]]]
    for field, text in zip(_PERCENT.finditer(template), texts[1:]):
        value = ["%"] if field[1] == "%" else next(waiting, [ANYTHING])
        parts += [[NUMBER] if field[1] in "dife" else value, [text]]
    return _joined(parts)


def _braces_filled(template: str, given: list[list[str]]) -> list[str]:
    texts, positions = _BRACES.split(template), itertools.count()
    parts = [[texts[0]]]
    for field, text in zip(_BRACES.findall(template), texts[1:]):
        key = field[1:-1].partition(":")[0]
        if field in ("{{", "}}"):
            value = [field[0]]
        elif key.isdecimal() or not key:
            index = int(key) if key else next(positions)
            value = given[index] if index < len(given) else [ANYTHING]
        else:
            value = [ANYTHING]
        parts += [value, [text]]
    return _joined(parts)
