"""Keep ChainerCV's random crops, and report its other image functions that give other pixels.

`install` brings ChainerCV 0.13.1, the only release that runs today. Since 0.9, `random_crop` can
reach the last row and column, so it draws other crops. Since 0.12, `rotate` interpolates linearly,
and `read_image(color=False)` gives grey levels where it gave the indices of a palette. Since 0.11,
the fourth argument of `resize_contain` is the interpolation.
"""

import ast
from collections.abc import Iterator

from chainercompat.migration.api.libraries import CHAINERCV, Release
from chainercompat.migration.queries.library_use import predates
from chainercompat.migration.queries.syntax import argument, is_constant
from chainercompat.migration.rules import Applies, File, Fix, Manual, Ref, Replace, Results, Rule

rule = Rule(
    before="""
        import chainercv
        image = chainercv.transforms.random_crop(image, (28, 28))
    """,
    after="""
        image = old_chainercv.random_crop(image, (28, 28))
    """,
    applies=Applies.ALWAYS,
    example_from=3,
)
rule.symptom(
    "inputs", "ChainerCV crops, rotates or reads images in another way", arises_at_finding=True
)


@rule.references("chainercv.transforms.random_crop")
def random_crop(node: ast.expr, file: File) -> Results:
    change = "`random_crop` can reach the last row and column, so it draws other crops"
    for finding in _since(CHAINERCV["0.9"], change, node, file):
        old_crop = Replace(node, Ref("chainercompat.old_chainercv.random_crop"))
        yield finding if file.plain else Fix(node, finding.message, old_crop)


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


def _since(release: Release, change: str, node: ast.expr, file: File) -> Iterator[Manual]:
    if predates(file, release):
        yield Manual(node, f"since {release}, {change}")
