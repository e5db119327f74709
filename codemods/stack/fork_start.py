"""Keep starting the project's own worker processes by `fork`.

Python 3.14 starts them in a fresh interpreter on Linux, as 3.8 began to on macOS. A worker then
lacks the parent's variables and random state, and runs a script's unguarded code again. Windows
never had `fork`, and stays as it was.
"""

from __future__ import annotations

import ast

from chainercompat.migration.rules import (
    Applies,
    Code,
    File,
    Files,
    Fix,
    Insert,
    Quoted,
    Ref,
    Results,
    Rule,
)

rule = Rule(
    before="""
        import multiprocessing, os
        pool = multiprocessing.Pool(4)
    """,
    after="""
        import multiprocessing, os
        multiprocessing.set_start_method('spawn' if os.name == 'nt' else 'fork', force=True)
        pool = multiprocessing.Pool(4)
    """,
    applies=Applies.ALWAYS,
)

_SETTER = "multiprocessing.set_start_method"
_STARTERS = (
    *(f"multiprocessing.{name}" for name in ("Pool", "pool.Pool", "Process", "Manager")),
    "concurrent.futures.ProcessPoolExecutor",
)


@rule.references(*_STARTERS)
def check(starter: ast.expr, file: File) -> Results:
    if file.project.ask(_chooses_its_method) or not _starts_workers(starter, file):
        return
    statement = file.statement(starter)
    others = [node for node in file.references(*_STARTERS) if _starts_workers(node, file)]
    settled = [*others, *(call.node for call in file.calls(_SETTER))]
    if any(_comes_first(node, starter, file) for node in settled):
        return
    method = Code(
        "{} if {} == {} else {}", Quoted("spawn"), Ref("os.name"), Quoted("nt"), Quoted("fork")
    )
    edit = Insert(statement, Code("{}({}, force=True)", Ref(_SETTER), method), before=True)
    yield Fix(starter, "since Python 3.14, workers are not forked", edit)


def _starts_workers(node: ast.expr, file: File) -> bool:
    """By a call, or as the base of a class."""
    is_base = isinstance(file.parent(node), ast.ClassDef)
    return is_base or file.is_called(node)


def _comes_first(earlier: ast.expr, later: ast.expr, file: File) -> bool:
    """Whether `earlier` stands above `later`, in its block or in one round it."""
    if (earlier.lineno, earlier.col_offset) >= (later.lineno, later.col_offset):
        return False
    block = file.module.block_of(file.statement(earlier))
    return any(each in block for each in file.ancestors(later))


def _chooses_its_method(project: Files) -> bool:
    """What this rule writes is a conditional, and serves only the code below it."""
    return any(
        not any(isinstance(node, ast.IfExp) for node in call.node.args)
        for call in project.calls(_SETTER)
    )
