"""Report random numbers that are drawn for the stored values of a sparse matrix.

`matrix.data` lists each row's values in no fixed order. Since SciPy 1.3, indexing with an array
leaves them in another one, so a seeded dropout drops other values. The report ends once the
matrix is sorted first.
"""

from __future__ import annotations

import ast

from chainercompat.migration.api.libraries import SCIPY
from chainercompat.migration.queries.library_use import predates, uses_library
from chainercompat.migration.queries.provenance import comes_from
from chainercompat.migration.queries.randomness import draws
from chainercompat.migration.rules import Applies, File, Manual, Results, Rule

_EXAMPLE = """import scipy.sparse
matrix = scipy.sparse.load_npz(path)[rows]
matrix.data = F.dropout(matrix.data).data"""

rule = Rule(before=_EXAMPLE, after=_EXAMPLE, applies=Applies.ALWAYS)
_CAUSE = "since SciPy 1.3, indexing leaves a sparse matrix's values in another order"
rule.symptom("call", _CAUSE, arises_at_finding=True)

_SORTING = ("sort_indices", "sorted_indices", "sum_duplicates")
_ONLY_ON_SPARSE_MATRICES = ("eliminate_zeros", "indptr", "nnz", "tocoo", "tocsc", "tocsr")


@rule.attributes("data")
def check(values: ast.Attribute, file: File) -> Results:
    if not uses_library(file.project, SCIPY) or not predates(file, SCIPY["1.3"]):
        return
    matrix = values.value
    is_drawn_for = any(
        isinstance(it, ast.Call) and draws(it, file) for it in file.ancestors(values)
    )
    if is_drawn_for and _is_sparse(matrix, file) and not _has_member(matrix, _SORTING, file):
        advice = "call `sort_indices()` first, in the original too if you compare them"
        yield Manual(values, f"{_CAUSE}, so they meet other random numbers: {advice}")


def _is_sparse(node: ast.expr, file: File) -> bool:
    return _has_member(node, _ONLY_ON_SPARSE_MATRICES, file) or comes_from(node, file, "scipy")


def _has_member(owner: ast.expr, names: tuple[str, ...], file: File) -> bool:
    """Whether the same function takes one of these from it."""
    return any(
        file.scope(it) is file.scope(owner) and ast.dump(it.value) == ast.dump(owner)
        for it in file.attributes(*names)
    )
