"""Resize images as the last Pillow and scikit-image for Python 2 did.

Pillow 7 changed the default filter from nearest to bicubic, which also blends class labels.
scikit-image 0.15 began to smooth before shrinking and to reflect at the edges, and since 0.16
`rescale` scales the colour axis too.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.surroundings import is_library_method
from chainercompat.migration.queries.syntax import argument
from chainercompat.migration.rules import (
    Applies,
    Call,
    Code,
    File,
    Files,
    Fix,
    Manual,
    Quoted,
    Ref,
    Replace,
    Results,
    Rule,
    call_of,
)

rule = Rule(
    before="""
        from PIL import Image
        small = Image.open('cat.png').resize((32, 32))
    """,
    after="""
        from PIL import Image
        small = Image.open('cat.png').resize((32, 32), Image.NEAREST)
    """,
    applies=Applies.PYTHON2,
)


@rule.attributes("resize")
def check_pillow(method: ast.Attribute, file: File) -> Results:
    if not is_library_method(method, file) or not file.project.ask(_handles_images):
        return
    call = file.parent(method)
    # The `resize` of an array, a dataset or a window works in place, and is a statement.
    is_used = not isinstance(file.parent(call), ast.Expr)
    size = argument(call, 0, "size")
    if is_used and size and len(call.args) + len(call.keywords) == 1:
        nearest = call_of(method, size, Ref("PIL.Image.NEAREST"))
        yield Fix(method, "the default filter is now bicubic", Replace(call, nearest))


def _handles_images(project: Files) -> bool:
    return any(file.references("PIL.*", "Image.*") for file in project)


@rule.calls("skimage.transform.resize", "skimage.transform.rescale")
def check_scikit_image(call: Call, file: File) -> Results:
    if call.is_opaque:
        return
    if not argument(call.node, 3, "mode"):
        yield Fix(call.node, "edges are now reflected", call.set("mode", Quoted("constant")))
    if "anti_aliasing" not in call:
        yield Fix(call.node, "shrinking now smooths first", call.set("anti_aliasing", "False"))
    if call.name.endswith("rescale") and "channel_axis" not in call:
        image, message = argument(call.node, 0, "image"), "the colour axis is now scaled too"
        if isinstance(image, ast.Name) and "multichannel" not in call:
            axis = Code("2 if {}.ndim == 3 else None", image.id)
            yield Fix(call.node, message, call.set("channel_axis", axis))
        else:
            yield Manual(call.node, f"{message}: name it with `channel_axis=`")
