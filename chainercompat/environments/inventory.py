"""Lists installed packages without importing them."""

from __future__ import annotations

import json
from collections.abc import Iterable
from importlib import metadata

from packaging.utils import canonicalize_name


def installed_versions(folders: Iterable[str]) -> dict[str, str]:
    """Each package's version by its canonical name. An earlier folder hides a later one."""
    versions: dict[str, str] = {}
    for distribution in metadata.distributions(path=list(folders)):
        # An interrupted installer leaves folders that have no metadata.
        if distribution.read_text("METADATA") or distribution.read_text("PKG-INFO"):
            fields = distribution.metadata
            versions.setdefault(canonicalize_name(fields["Name"]), fields["Version"])
    return versions


def main_modules(package: str) -> list[str]:
    """The modules of an installed package that bear its name. Others may be tests or plug-ins."""
    files = (file for each in metadata.distributions(name=package) for file in each.files or ())
    paths = (file.with_suffix("").parts for file in files if file.suffix == ".py")
    modules = {".".join(path[: end + 1]) for path in paths for end in range(len(path))}
    return sorted(each for each in modules if canonicalize_name(each) == canonicalize_name(package))


def source_of(package: str) -> list[str]:
    """The arguments by which pip installs `package` again from where it came (PEP 610)."""
    records = (each.read_text("direct_url.json") for each in metadata.distributions(name=package))
    record = next(filter(None, records), None)
    if record is None:
        return [package]
    origin = json.loads(record)
    if vcs := origin.get("vcs_info"):
        return [f"{vcs['vcs']}+{origin['url']}@{vcs['commit_id']}"]
    return ["-e", origin["url"]] if origin.get("dir_info", {}).get("editable") else [origin["url"]]
