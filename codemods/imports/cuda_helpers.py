"""Replace the helpers that `chainer.cuda` and CuPy lost.

Chainer 2 removed `cuda.empty`, `zeros`, `ones`, `full` and their `_like` forms. They defaulted to
float32 where CuPy defaults to float64, so the dtype is spelled out. `cuda.init(device)` only
checked that CUDA was there. CuPy has since dropped modules such as `cupy.core` and `cupy.util`,
`scatter_add`, `compile_with_cache` and cuDNN. What has no successor is reported once in a file.
"""

from __future__ import annotations

import ast
import functools

from chainercompat.migration.inference.externals import XP
from chainercompat.migration.inference.scopes import bound_name
from chainercompat.migration.inference.values import UNKNOWN
from chainercompat.migration.queries.syntax import imported_path, literal, short_name
from chainercompat.migration.rules import (
    Applies,
    Call,
    Code,
    Edit,
    File,
    Fix,
    Manual,
    MoveImport,
    Quoted,
    Ref,
    Replace,
    Results,
    Rule,
    call_of,
)

rule = Rule(
    before="h = chainer.cuda.zeros((2, 3))",
    after="h = chainer.cuda.cupy.zeros((2, 3), dtype='float32')",
    applies=Applies.ALWAYS,
)

_MAKERS = [
    f"chainer.cuda.{fill}{like}"
    for fill in ("empty", "zeros", "ones", "full")
    for like in ("", "_like")
]
_CORE = ("ElementwiseKernel", "ReductionKernel", "array", "ndarray", "ufunc")
# Each new name is below `cupy`.
_MOVES = {
    **{f"cupy.{module}.{name}": name for module in ("core", "core.core") for name in _CORE},
    "cupy.core.fusion.fuse": "fuse",
    "cupy.fusion.fuse": "fuse",
    "cupy.random.generator.RandomState": "random.RandomState",
    "cupy.random.generator.seed": "random.seed",
    "cupy.util.clear_memo": "clear_memo",
    "cupy.util.memoize": "memoize",
    "cupy.scatter_add": "add.at",
}
_COMPILERS = ("cupy.cuda.compile_with_cache", "cupy.cuda.compiler.compile_with_cache")
_PRIVATE_NOW = ("cupy.core", "cupy.fusion", "cupy.random.generator", "cupy.util")
_NO_CUDNN = "CuPy 14 has no cuDNN; use Chainer's functions"
_GONE = {
    **dict.fromkeys(_COMPILERS, "use `cupy.RawModule(code=..)`"),
    **dict.fromkeys(("cupy.cudnn", "cupy.cuda.cudnn", "chainer.cuda.cudnn"), _NO_CUDNN),
    **dict.fromkeys(_PRIVATE_NOW, "use CuPy's public names"),
    "cupy.scatter_add": "use `cupy.add.at`",
}


@rule.only(2)
@rule.calls(*_MAKERS)
def check(call: Call, file: File) -> Results:
    name = short_name(call.name)
    if not call.is_by_name or call.is_opaque:
        return
    edits: list[Edit] = [Replace(call.node.func, Code(f"{{}}.{name}", Ref("chainer.cuda.cupy")))]
    if "stream" in call:
        edits.append(call.drop("stream"))
    if "array" in call and not call.is_positional("array"):
        edits.append(call.rename("array", "a"))
    if not name.endswith("_like") and "dtype" not in call:
        edits.append(call.set("dtype", Quoted("float32")))
    yield Fix(call.node, f"`cuda.{name}` is gone", *edits)


@rule.only(2)
@rule.calls("chainer.cuda.init")
def check_init(call: Call, file: File) -> Results:
    """`moved-names` respells the function itself."""
    if "arg" in call:
        yield Fix(call.node, "the argument was ignored", call.drop("arg"))


@rule.only(2, 4)
@rule.calls("builtins.hasattr")
def check_probe(call: Call, file: File) -> Results:
    for module, name in zip(call.node.args, call.node.args[1:]):
        if file.name_of(module) == "chainer.cuda" and literal(name) == "cupy":
            message = "`cuda.cupy` now exists without a GPU too"
            yield Fix(call.node, message, Replace(call.node, Code("{}.available", module)))


@rule.references(*_MOVES)
def check_cupy_name(node: ast.expr, file: File) -> Results:
    if isinstance(node, ast.Attribute):
        old = file.name_of(node) or ""
        edit = Replace(node, Code(f"{{}}.{_MOVES[old]}", _cupy_in(node, file)))
        yield Fix(node, f"`{old}` is now `cupy.{_MOVES[old]}`", edit)


@rule.attributes("scatter_add")
def check_through_xp(node: ast.Attribute, file: File) -> Results:
    owners = file.values(node.value)
    # An array's method of that name takes two arguments, and CuPy's function three.
    has_three = file.is_called(node) and len(file.parent(node).args) == 3
    is_function = XP & owners or (UNKNOWN in owners and has_three)
    if is_function and not file.is_imported(node):
        edit = Replace(node, Code("{}.add.at", node.value))
        yield Fix(node, "`cupy.scatter_add` is now `cupy.add.at`", edit)


@rule.references(*_COMPILERS)
def check_compiler(node: ast.expr, file: File) -> Results:
    if call := _plain_compilation(node, file):
        options = {keyword.arg or "": keyword.value for keyword in call.keywords}
        options.update(zip(("code", "options"), call.args))
        module = Code("{}.RawModule", _cupy_in(node, file))
        edit = Replace(call, call_of(module, **dict(sorted(options.items()))))
        yield Fix(call, "`compile_with_cache` is now `cupy.RawModule`", edit)


@rule.nodes(ast.alias)
def check_cupy_import(alias: ast.alias, file: File) -> Results:
    old = imported_path(alias)
    if not (gone := _gone(old)) or not file.name_of(alias) or _asks_first(gone, file):
        return
    local = bound_name(alias)
    if _keeps_its_name(old):
        new = f"cupy.{_MOVES[old]}"
        yield Fix(alias, f"`{old}` is now `{new}`", MoveImport(alias, new))
    elif any(isinstance(parent, ast.Try) for parent in file.ancestors(alias)):
        return  # The failure may be what chooses the program's other path.
    elif local == "cupy":
        edit = MoveImport(alias, None if _imports_cupy(file) else "cupy")
        yield Fix(alias, f"`{old}` is gone", edit)
    elif local != "*" and not file.names(local) and not file.exports(local):
        yield Fix(alias, f"`{old}` is gone, and not needed here", MoveImport(alias, None))


@rule.nodes(ast.Module)
def check_rest(_: ast.Module, file: File) -> Results:
    first_uses: dict[str, ast.expr] = {}
    for node in file.references(*(f"{name}*" for name in _GONE)):
        name = file.name_of(node) or ""
        parent = file.parent(node)
        if isinstance(parent, ast.Attribute) and file.name_of(parent):
            continue  # The whole dotted name decides.
        is_mended = name in _MOVES if isinstance(node, ast.Attribute) else _keeps_its_name(name)
        if (gone := _gone(name)) and not is_mended and not _plain_compilation(node, file):
            first_uses.setdefault(gone, node)
    for gone, node in first_uses.items():
        if not _asks_first(gone, file):
            yield Manual(node, f"`{gone}` is gone: {_GONE[gone]}")


def _keeps_its_name(old: str) -> bool:
    """Only then can an import of it be redirected."""
    return old in _MOVES and short_name(old) == short_name(_MOVES[old])


@functools.cache
def _gone(name: str) -> str | None:
    return next((gone for gone in _GONE if f"{name}.".startswith(f"{gone}.")), None)


def _imports_cupy(file: File) -> bool:
    statements = (each for each in file.module.tree.body if isinstance(each, ast.Import))
    return any(ast.unparse(alias) == "cupy" for each in statements for alias in each.names)


def _asks_first(gone: str, file: File) -> bool:
    """Chainer could always lack cuDNN, so most code has a path without it."""
    return _GONE[gone] == _NO_CUDNN and bool(file.references("chainer.cuda.cudnn_enabled"))


def _plain_compilation(node: ast.expr, file: File) -> ast.Call | None:
    """The call of `compile_with_cache`, if it gives only what `RawModule` takes."""
    call = file.parent(node)
    if file.name_of(node) not in _COMPILERS or not isinstance(call, ast.Call):
        return None
    is_plain = (
        call.func is node
        and len(call.args) in (1, 2)
        and not any(isinstance(argument, ast.Starred) for argument in call.args)
        and all(keyword.arg == "options" for keyword in call.keywords)
    )
    return call if is_plain else None


def _cupy_in(node: ast.expr, file: File) -> ast.expr | Ref:
    """CuPy as this name spells it, since a new `import cupy` would fail where there is no GPU."""
    while isinstance(node, ast.Attribute):
        node = node.value
        if file.name_of(node) == "cupy":
            return node
    return Ref("cupy")
