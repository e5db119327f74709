"""Keep `image.resize(size)` picking the nearest pixel.

Pillow 7 made the default bicubic. It also dropped Python 2, so Python 2 code never saw that.
"""

import ast

from chainercompat.migration.analysis.definitions import Instance
from chainercompat.migration.rules import (
    Applies,
    Code,
    File,
    Files,
    Fix,
    Ref,
    Replace,
    Results,
    Rule,
)

rule = Rule(
    before="from PIL import Image\nsmall = Image.open(path).resize((8, 8))",
    after="from PIL import Image\nsmall = Image.open(path).resize((8, 8), Image.NEAREST)",
    applies=Applies.PYTHON2,
)


@rule.attributes("resize")
def check(method: ast.Attribute, file: File) -> Results:
    call = file.parent(method)
    if not isinstance(call, ast.Call) or call.func is not method or call.keywords:
        return
    # An array's or a window's `resize` works in place and gives nothing.
    is_used = not isinstance(file.parent(call), ast.Expr)
    is_own = any(isinstance(value, Instance) for value in file.values(method.value))
    is_image = is_used and not is_own and file.project.ask(_uses_pillow)
    if is_image and len(call.args) == 1 and not isinstance(call.args[0], ast.Starred):
        code = Code("{}({}, {})", method, call.args[0], Ref("PIL.Image.NEAREST"))
        yield Fix(call, "the default filter is now bicubic", Replace(call, code))


def _uses_pillow(project: Files) -> bool:
    return any(file.references("PIL.*") for file in project)
