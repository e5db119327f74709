"""Signs of Python 2 that count only in a project with no better evidence."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from chainercompat.migration.graphs import closure
from chainercompat.migration.model import Detected
from chainercompat.migration.sources.document import Document
from chainercompat.migration.sources.syntax import future_features

_ABOUT_PYTHON = re.compile(rb"python\W{0,3}v?\d.*", re.IGNORECASE)
_NAMES_TWO = re.compile(rb"python\W{0,3}v?2", re.IGNORECASE)
_ALLOWS_THREE = re.compile(rb"(?<![\d.])3|[+>]|later|higher|above")
# Spares most files a walk of their tree. It errs only towards a match.
_MAY_DIVIDE_BY_INTEGER = re.compile(r"/(?<!//)=?[\s\\(]*(?:#|\d\w*\b(?!\.))")
_TAKES_SIZES = re.compile(r"reshape|zeros|ones|empty|Linear|(Dec|C)onvolution2D")
_SIZE_KEYWORDS = ("shape", "ksize", "stride", "pad")


def python2_hint(documents: Iterable[Document], root: Path) -> Detected | None:
    for readme in sorted(root.glob("[Rr][Ee][Aa][Dd][Mm][Ee]*")):
        mentions = _ABOUT_PYTHON.findall(readme.read_bytes()) if readme.is_file() else []
        if any(map(_NAMES_TWO.match, mentions)) and not any(map(_ALLOWS_THREE.search, mentions)):
            return Detected(2, f"{readme.name} names only Python 2")
    for document in documents:
        tree, text = document.tree, document.text
        may_floor = _MAY_DIVIDE_BY_INTEGER.search(text) and "division" not in future_features(tree)
        if (
            may_floor
            and _uses_quotient_as_size(tree, text.split("\n"))
            and _divides_by_integer(tree)
        ):
            return Detected(2, f"`/` gives an index or a size in {document.path.name}")
    return None


def _divides_by_integer(tree: ast.Module) -> bool:
    quotients = (it for it in ast.walk(tree) if isinstance(getattr(it, "op", None), ast.Div))
    divisors = (it.right for it in quotients if isinstance(it, ast.BinOp))
    return any(isinstance(it, ast.Constant) and isinstance(it.value, int) for it in divisors)


def _uses_quotient_as_size(scope: ast.AST, lines: list[str]) -> bool:
    """Python 3 gives a float there, which NumPy took only with a warning, until 1.12."""
    nodes = list(closure(ast.iter_child_nodes(scope), _own_children))
    assignments = [node for node in nodes if isinstance(node, ast.Assign)]
    halved = {it for node in assignments if _is_quotient(node.value) for it in node.targets}
    stores = {it for it in nodes if isinstance(it, ast.Name) and isinstance(it.ctx, ast.Store)}
    names = {it.id for it in stores & halved} - {it.id for it in stores - halved}
    sizes = (term for node in nodes for size in _sizes(node) for term in _terms(size))
    if any(_is_quotient(it) or getattr(it, "id", None) in names for it in sizes):
        return True
    return any(
        _uses_quotient_as_size(it, lines)
        for it in nodes
        if isinstance(it, ast.FunctionDef) and "/" in "".join(lines[it.lineno - 1 : it.end_lineno])
    )


def _own_children(node: ast.AST) -> Iterable[ast.AST]:
    return () if isinstance(node, ast.FunctionDef) else ast.iter_child_nodes(node)


def _sizes(node: ast.AST) -> list[ast.expr]:
    if isinstance(node, ast.Slice) and not node.step:  # `np.mgrid` takes floats, with a step.
        return [bound for bound in (node.lower, node.upper) if bound]
    if isinstance(node, ast.Call) and _TAKES_SIZES.fullmatch(getattr(node.func, "attr", "")):
        sizes = node.args[:2] + [it.value for it in node.keywords if it.arg in _SIZE_KEYWORDS]
        if getattr(node.func, "attr", "") == "reshape":
            sizes = sizes[-1:]  # The first may be the array.
        return [part for size in sizes for part in getattr(size, "elts", [size])]
    return []


def _terms(node: ast.expr) -> Iterator[ast.expr]:
    yield node
    if isinstance(node, ast.BinOp):
        yield from (*_terms(node.left), *_terms(node.right))


def _is_quotient(node: ast.expr) -> bool:
    terms = list(_terms(node))
    has_float = any(isinstance(getattr(it, "value", None), float) for it in terms)
    return not has_float and any(isinstance(getattr(it, "op", None), ast.Div) for it in terms)
