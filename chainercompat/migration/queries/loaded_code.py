"""Code that arrives without an import: where the program loads it, and from which files."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from chainercompat.migration.queries.definitions import bound_from, origins, reaching_definitions
from chainercompat.migration.queries.string_shapes import ANYTHING, NUMBER, shapes_of
from chainercompat.migration.queries.surroundings import callee, is_call_of, method_call
from chainercompat.migration.queries.syntax import argument, literal
from chainercompat.migration.rules.files import File
from chainercompat.migration.sources import magics

# The position and the name of the parameter that takes the path.
_LOADERS = {
    "builtins.execfile": (0, "filename"),
    "past.builtins.execfile": (0, "filename"),
    "imp.load_source": (1, "pathname"),
    "importlib.machinery.SourceFileLoader": (1, "path"),
    "importlib.util.spec_from_file_location": (1, "location"),
    "runpy.run_path": (0, "path_name"),
}
EXECUTORS = ("builtins.exec", "six.exec_", "future.utils.exec_")
_OPENERS = ("builtins.open", "io.open", "codecs.open")
_CHAINER_IMPORT = re.compile(r"\b(import|from)\b[^;\n]*\bchainer\b")
_TEXT_KEEPING = (".read", ".decode", ".encode", ".strip", ".rstrip", ".replace")


class Load(NamedTuple):
    node: ast.Call
    shapes: list[str]  # Of the path, with `*` for what is not known.
    shares_names: bool  # The loaded code runs in the loader's own namespace.


def loads(file: File) -> list[Load]:
    found = []
    for call in file.calls(*_LOADERS, *EXECUTORS):
        node = call.node
        if call.name in _LOADERS:
            path = argument(node, *_LOADERS[call.name])
            shapes = shapes_of(path, file) if path else [ANYTHING]
        else:
            shapes = list(_files_read(node.args[0], file)) if node.args else []
        if shapes:
            shapes = [shape.replace(NUMBER, "[0-9]*") for shape in shapes]
            found.append(Load(node, shapes, "exec" in call.name and _shares_names(node, file)))
    return found + list(_run_magics(file))


def archives(file: File) -> Iterator[ast.Call]:
    """The calls that let imports take code out of a zip file or an egg."""
    yield from (call.node for call in file.calls("zipimport.zipimporter"))
    for path in file.references("sys.path"):
        call = method_call(path, file, "append", "insert", "extend")
        shapes = shapes_of(call.args[-1], file) if call and call.args else []
        if call and any(shape.endswith((".zip", ".egg")) for shape in shapes):
            yield call


def commands(file: File) -> Iterator[ast.expr]:
    """The code in `[python, '-c', code]`, if it imports Chainer."""
    for words in file.nodes(ast.List) if file.references("subprocess.*") else ():
        for option, code in zip(words.elts, words.elts[1:]):
            if literal(option) == "-c" and any(map(_CHAINER_IMPORT.search, shapes_of(code, file))):
                yield code


def _shares_names(call: ast.Call, file: File) -> bool:
    return len(call.args) == 1 or any(
        is_call_of(each, file, "builtins.globals") for each in call.args[1:]
    )


def _files_read(text: ast.expr, file: File) -> Iterator[str]:
    """The shapes of the paths of the files whose contents the expression may be."""
    for origin, home in origins(text, file):
        if isinstance(origin, ast.Name):  # As in `with open(path) as origin`.
            for definition, at in reaching_definitions(origin, home):
                opened = getattr(at.parent(definition), "context_expr", None)
                opened = opened or bound_from(definition, at)
                yield from _files_read(opened, at) if isinstance(opened, ast.Call) else ()
        if not isinstance(origin, ast.Call):
            continue
        name, owner = callee(origin, home), getattr(origin.func, "value", origin.func)
        if name in _OPENERS and origin.args:
            yield from shapes_of(origin.args[0], home)
        elif name in (".read_text", ".read_bytes"):
            yield from shapes_of(owner, home)
        elif name == "builtins.compile" and origin.args:
            yield from _files_read(origin.args[0], home)
        elif name in _TEXT_KEEPING:
            yield from _files_read(owner, home)


def _run_magics(file: File) -> Iterator[Load]:
    """`%run` in a notebook, and as IPython writes it into an exported script."""
    for name in file.names("get_ipython"):
        shell = file.parent(name)
        method = file.parent(shell)
        if isinstance(method, ast.Attribute) and file.is_called(method):
            words = (literal(each) or ANYTHING for each in file.parent(method).args)
            is_magic = method.attr in ("magic", "run_line_magic")
            command = " ".join(words).lstrip("%") if is_magic else ""
        else:
            command = magics.line_magic(file.text.split("\n")[name.lineno - 1])
        if isinstance(shell, ast.Call) and (path := magics.path_run_by(command)):
            yield Load(shell, [path], shares_names=True)
