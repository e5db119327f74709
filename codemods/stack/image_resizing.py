"""Resize images as the Pillow and the scikit-image of the project's time did.

Pillow 7 changed the default filter from nearest to bicubic, which also blends class labels.
scikit-image 0.15 began to smooth before shrinking and to reflect at the edges, and since 0.16
`rescale` scales the colour axis too.
"""

from chainercompat.migration.rules import Applies, Rule

from ._driver import follow_tables

rule = Rule(
    before="""
        from PIL import Image
        small = Image.open('cat.png').resize((32, 32))
    """,
    after="""
        from PIL import Image
        small = Image.open('cat.png').resize((32, 32), Image.NEAREST)
    """,
    applies=Applies.ALWAYS,
)
rule.symptom("inputs", "images are resized with another default filter", arises_at_finding=True)
follow_tables(rule, "image-resizing")
