"""A user's project: where it begins, its files, its settings, and what it was written for."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from chainercompat.migration.project.loading import Project, kept_originals, load_project

__all__ = ["Project", "kept_originals", "load_project"]


def __getattr__(name: str) -> object:
    """Loading a project takes the engine, which itself imports modules of this package."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from chainercompat.migration.project import loading

    return getattr(loading, name)
