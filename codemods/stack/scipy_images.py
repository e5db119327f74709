"""Take `imread`, `imresize`, `imsave` and their kin from `chainercompat.scipy_misc`.

SciPy 1.3 removed them. Pillow's own calls give other pixels: SciPy stretched every array but a
uint8 one to 0..255, and took sizes as (height, width).
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.guards import is_guarded
from chainercompat.migration.rules import Applies, File, Fix, MoveImport, Results, Rule

from ._driver import moves_of
from ._names import imports, respell

rule = Rule(
    before="from scipy.misc import imread\nimage = imread('cat.png')",
    after="from chainercompat.scipy_misc import imread\nimage = imread('cat.png')",
    applies=Applies.ALWAYS,
)

_MOVES = moves_of("scipy-images")


@rule.nodes(ast.Module)
def check(module: ast.Module, file: File) -> Results:
    if file.plain:  # Then `removed-features` says what to write.
        return
    fixes = list(respell(file, _MOVES))
    yield from fixes
    for alias, _ in imports(file, ["scipy.misc"]) if fixes else ():
        if alias.name == "scipy.misc" and not alias.asname and not _is_still_needed(alias, file):
            yield Fix(alias, "nothing is left of `scipy.misc`", MoveImport(alias, None))


def _is_still_needed(alias: ast.alias, file: File) -> bool:
    """`import scipy.misc` also binds `scipy`, unless another import does."""
    is_sole = file.scope(alias).imported.get("scipy") == [alias]
    return any(
        not isinstance(file.parent(node), ast.Attribute)
        and (file.name_of(node) not in _MOVES or is_guarded(node, file))
        for node in file.references("scipy.*" if is_sole else "scipy.misc.*")
    )
