"""Say once that Pillow reads a JPEG in colour as slightly other pixels than in Chainer's time.

Its wheels changed from libjpeg to libjpeg-turbo in 9.0. No edit undoes that, and the code does not
show whether its files are JPEGs, so the report gets a note.
"""

import ast

from chainercompat.migration.api.libraries import PILLOW
from chainercompat.migration.queries.library_use import predates
from chainercompat.migration.rules import Applies, File, Note, Results, Rule

_EXAMPLE = """from PIL import Image
image = Image.open(path)"""

rule = Rule(before=_EXAMPLE, after=_EXAMPLE, applies=Applies.ALWAYS)


@rule.references(
    "PIL.Image.open",
    "chainer.datasets.ImageDataset",
    "chainer.datasets.LabeledImageDataset",
    "scipy.misc.imread",
    "scipy.ndimage.imread",
    "skimage.io.imread",
)
def check(_: ast.expr, file: File) -> Results:
    if predates(file, PILLOW["9.0"]):
        yield Note(
            "If the images are JPEGs in colour, today's Pillow reads slightly other pixels, "
            "which no edit can undo. PNG files are read as before."
        )
