"""Whether a project fixes its random numbers."""

from __future__ import annotations

from chainercompat.migration.rules import Files


def seeds_random(project: Files) -> bool:
    """The standard library's `random`."""
    return _is_given(project, "random.seed", "random.setstate", "chainercompat.py2.random.seed")


def seeds_anything(project: Files) -> bool:
    own = ("random.Random", "chainercompat.py2.random.Random", "numpy.random.RandomState")
    return seeds_random(project) or _is_given(
        project, "numpy.random.seed", "cupy.random.seed", *own
    )


def _is_given(project: Files, *names: str) -> bool:
    return any(call.node.args or call.node.keywords for call in project.calls(*names))
