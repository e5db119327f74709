"""Report what has left NumPy, SciPy, scikit-learn and the standard library with no exact successor.

Each is reported once in a file, with what to use in its place.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.guards import is_guarded
from chainercompat.migration.rules import Applies, File, Fix, Manual, MoveImport, Results, Rule

from ._moves import IMAGE_MOVES, MOVES
from ._names import imports
from ._package_versions import version_lookups

rule = Rule(
    before="import imp\nfound = imp.find_module(name)",
    after="import imp\nfound = imp.find_module(name)",
    applies=Applies.ALWAYS,
)

_READ_IMAGE = "`np.array(PIL.Image.open(path).convert(mode))`"
_RESCALED = "; it first stretched any array but uint8 to 0..255"
_NAMES = {
    "scipy.misc.imread": _READ_IMAGE,
    "scipy.ndimage.imread": _READ_IMAGE,
    "scipy.misc.imsave": f"`PIL.Image.fromarray(x).save(path)`{_RESCALED}",
    "scipy.misc.toimage": f"`PIL.Image.fromarray(x)`{_RESCALED}",
    "scipy.misc.imresize": (
        f"`np.array(PIL.Image.fromarray(x).resize((width, height), PIL.Image.BILINEAR))`{_RESCALED}"
    ),
    "scipy.misc.imrotate": f"`np.array(PIL.Image.fromarray(x).rotate(angle))`{_RESCALED}",
    "scipy.misc.imshow": "`matplotlib.pyplot.imshow`",
    "scipy.misc.fromimage": "`np.array(image)`",
    "scipy.misc.bytescale": "`skimage.exposure.rescale_intensity(x, out_range=np.uint8)`",
    "sklearn.datasets.fetch_mldata": (
        "`fetch_openml('mnist_784', as_frame=False)` for MNIST; its rows come in another order, "
        "and its labels are strings"
    ),
    "sklearn.datasets.load_boston": "`fetch_openml('boston', version=1, as_frame=False)`",
    "numpy.find_common_type": "`np.result_type`",
    "numpy.sctypes": "`np.issubdtype`",
    "numpy.cast": "`np.asarray(x, dtype)`",
    "numpy.msort": "`np.sort(x, axis=0)`",
}
_MODULES = {
    "sklearn.cross_validation": "`sklearn.model_selection`, whose splitters have a `split` method",
    "sklearn.grid_search": "`sklearn.model_selection`",
    "imp": "`importlib`",
    "cgi": "`urllib.parse` and `email.message`",
    "pkg_resources": "`importlib.metadata` and `importlib.resources`",
}
_REWRITTEN = {*MOVES, "imp.load_source", "cgi.escape"}


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    first_uses: dict[str, ast.AST] = {}
    for node in file.references(*_NAMES, *(f"{module}.*" for module in _MODULES)):
        name = file.name_of(node) or ""
        if name == "pkg_resources.get_distribution" and file.ask(version_lookups):
            continue
        if not name.startswith(tuple(_REWRITTEN)) and not is_guarded(node, file):
            module = next((each for each in _MODULES if name.startswith(f"{each}.")), None)
            first_uses.setdefault(module or name, node)
    for alias, name in imports(file, _NAMES):
        first_uses.setdefault(name, alias)
    for name, place in first_uses.items():
        if file.plain or name not in IMAGE_MOVES:
            yield Manual(place, f"`{name}` was removed; use {_NAMES.get(name) or _MODULES[name]}")


@rule.nodes(ast.alias)
def unused_import(alias: ast.alias, file: File) -> Results:
    name = file.name_of(alias) if file.is_imported(alias) else None
    if name in _MODULES and not file.references(name) and not is_guarded(alias, file):
        yield Fix(alias, f"`{name}` was removed, and is not used here", MoveImport(alias, None))
