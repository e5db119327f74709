"""Mend the names that Chainer 1.3 removed.

The function modules went into subpackages, and the helpers in `cuda` went with PyCUDA.
"""

from __future__ import annotations

import ast
import functools

from chainercompat.migration import api
from chainercompat.migration.inference.scopes import bound_name
from chainercompat.migration.queries.syntax import short_name
from chainercompat.migration.rules import File, Fix, Manual, MoveImport, Ref, Replace, Results, Rule

rule = Rule(before="chainer.cuda.GPUArray", after="chainer.cuda.ndarray")

_FUNCTIONS = "chainer.functions"
_RENAMED = {"GPUArray": "ndarray", "using_device": "get_device"}
_ADVICE = {
    "use_device": "call `cuda.get_device(..).use()`",
    "using_cumisc": "use CuPy's own functions",
    "to_gpu_async": "call `cuda.to_gpu` with a stream",
    "seed": "call `cupy.random.seed`",
    "shutdown": "delete this call",
}


@rule.references(*(f"chainer.cuda.{name}" for name in (*_RENAMED, *_ADVICE)))
def check_cuda(node: ast.expr, file: File) -> Results:
    name = short_name(file.name_of(node))
    message = f"`cuda.{name}` went with PyCUDA"
    if name in _RENAMED:
        yield Fix(node, message, Replace(node, Ref(f"chainer.cuda.{_RENAMED[name]}")))
    else:
        yield Manual(node, f"{message}: {_ADVICE[name]}")


@rule.nodes(ast.ImportFrom)
def check_import(node: ast.ImportFrom, file: File) -> Results:
    module = node.module or ""
    for alias in node.names if module.startswith(_FUNCTIONS) and not node.level else ():
        path = f"{module}.{alias.name}"
        stem, _, rest = path.removeprefix(f"{_FUNCTIONS}.").partition(".")
        home = _homes(file.target).get(stem)
        if not home or module not in (_FUNCTIONS, f"{_FUNCTIONS}.{stem}"):
            continue
        was_module = _is_used_as_module(alias, file) or not api.release(1).member(path)
        if rest or was_module:
            new = home if rest in ("", "*") else f"{home}.{rest}"
            if api.release(file.target).resolve(new):
                yield Fix(alias, f"`{stem}` is in a subpackage now", MoveImport(alias, new))


def _is_used_as_module(alias: ast.alias, file: File) -> bool:
    """`from chainer.functions import relu` once gave the module, and now gives the function."""
    uses = file.names(bound_name(alias))
    members = [getattr(file.parent(use), "attr", "_") for use in uses]
    return bool(members) and not any(member.startswith("_") for member in members)


@functools.cache
def _homes(target: int) -> dict[str, str]:
    """Each function module by its last name, but for those that v1 had at the top as packages."""
    nested = (name for name in api.release(target).modules if name.startswith(f"{_FUNCTIONS}."))
    homes = {short_name(name): name for name in sorted(nested) if name.count(".") == 3}
    v1_modules = api.release(1).modules
    return {stem: home for stem, home in homes.items() if f"{_FUNCTIONS}.{stem}" not in v1_modules}
