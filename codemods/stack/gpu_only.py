"""Say once that code with no CPU path needs CuPy.

Chainer v1 shipped CuPy; later versions do not. A project counts as GPU-only if it imports `cupy`
unconditionally, or if it calls `to_gpu` and no such call stands under a condition. The code is not
edited: the report gets a note.
"""

import ast

from chainercompat.migration.queries.syntax import names_in
from chainercompat.migration.rules import File, Files, Note, Results, Rule

rule = Rule(before="import cupy", after="import cupy")


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    if file.project.ask(_needs_gpu):
        yield Note("Some code runs only on a GPU. It needs CuPy, which Chainer no longer ships.")


def _needs_gpu(project: Files) -> bool:
    imports_cupy = any(
        alias.name == "cupy"
        for file in project
        for statement in file.module.tree.body
        if isinstance(statement, ast.Import)
        for alias in statement.names
    )
    moves = [_is_optional(node, file) for file in project for node in file.attributes("to_gpu")]
    return imports_cupy or (bool(moves) and not any(moves))


def _is_optional(node: ast.AST, file: File) -> bool:
    """Inside the project's own `to_gpu`, the choice is the caller's."""
    return any(
        (isinstance(parent, (ast.If, ast.IfExp)) and "__name__" not in names_in(parent.test))
        or getattr(parent, "name", None) == "to_gpu"
        for parent in file.ancestors(node)
    )
