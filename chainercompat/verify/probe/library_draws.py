"""Takes back what a library draws from `random` as it is imported, which only one side may do.

That holds while the seed is that of `verify`. After the program's own, the draw is a real change.
"""

from __future__ import absolute_import

import importlib
import random

from .importing import on_import

# Today's scikit-learn imports it.
_DRAWING_MODULE = "rich.style"


def take_back():
    generator = vars(random)["_inst"]
    # Seeding sets this attribute again, however the program has reached `seed`.
    type(generator).gauss_next = vars(generator).pop("gauss_next")

    def import_without_a_trace():
        is_seeded_by_program, state = "gauss_next" in vars(generator), generator.getstate()
        importlib.import_module(_DRAWING_MODULE)
        if not is_seeded_by_program:
            generator.setstate(state)

    on_import([_DRAWING_MODULE], import_without_a_trace)
