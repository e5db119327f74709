"""Lists installed packages without importing them."""

from __future__ import annotations

from collections.abc import Iterable
from importlib import metadata


def installed_versions(folders: Iterable[str]) -> dict[str, str]:
    """Each package's version by its lower-case name. An earlier folder hides a later one."""
    versions: dict[str, str] = {}
    for distribution in metadata.distributions(path=list(folders)):
        # An interrupted installer leaves folders that have no metadata.
        if distribution.read_text("METADATA") or distribution.read_text("PKG-INFO"):
            fields = distribution.metadata
            versions.setdefault(fields["Name"].lower(), fields["Version"])
    return versions
