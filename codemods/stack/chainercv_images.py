"""Report the image functions of ChainerCV that give other pixels than in the project's time.

`install` brings ChainerCV 0.13.1, the only release that runs today. Since 0.9, `random_crop` can
reach the last row and column, so it draws other crops. Since 0.12, `rotate` interpolates linearly,
and `read_image(color=False)` gives grey levels where it gave the indices of a palette. Since 0.11,
the fourth argument of `resize_contain` is the interpolation.
"""

import ast

from chainercompat.migration.api.libraries import CHAINERCV, Release
from chainercompat.migration.queries.library_use import predates
from chainercompat.migration.queries.syntax import argument, is_constant
from chainercompat.migration.rules import Applies, File, Manual, Results, Rule

_EXAMPLE = """from chainercv import transforms
image = transforms.random_crop(image, (28, 28))"""

rule = Rule(before=_EXAMPLE, after=_EXAMPLE, applies=Applies.ALWAYS)
rule.symptom(
    "inputs", "ChainerCV crops, rotates or reads images in another way", arises_at_finding=True
)


@rule.references("chainercv.transforms.random_crop")
def random_crop(node: ast.expr, file: File) -> Results:
    change = "`random_crop` can reach the last row and column, so it draws other crops"
    yield from _since(CHAINERCV["0.9"], change, node, file)


@rule.references("chainercv.transforms.resize_contain")
def resize_contain(node: ast.expr, file: File) -> Results:
    if file.is_called(node) and len(file.parent(node).args) > 3:
        change = "the fourth argument is the interpolation: write `return_param=`"
        yield from _since(CHAINERCV["0.11"], change, node, file)


@rule.references("chainercv.transforms.rotate")
def rotate(node: ast.expr, file: File) -> Results:
    change = "`rotate` interpolates linearly; it was `scipy.ndimage.rotate` with `axes=(2, 1)`"
    yield from _since(CHAINERCV["0.12"], change, node, file)


@rule.references("chainercv.utils.read_image")
def read_image(node: ast.expr, file: File) -> Results:
    color = argument(file.parent(node), 2, "color") if file.is_called(node) else None
    if color and not is_constant(color, True):
        change = "`color=False` gives grey levels; `read_label` gives a palette's indices"
        yield from _since(CHAINERCV["0.12"], change, node, file)


def _since(release: Release, change: str, node: ast.expr, file: File) -> Results:
    if predates(file, release):
        yield Manual(node, f"since {release}, {change}")
