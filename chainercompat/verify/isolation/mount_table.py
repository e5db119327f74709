"""Plans the mounts that give a run the whole file system, with every write going to a layer."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from chainercompat.verify.isolation.launcher import AS_IT_IS, OVERLAY, READ_ONLY, STORED
from chainercompat.verify.isolation.workspace import FILE_SYSTEM_ROOT, entries_of, nearest

# The kernel's and the services' own. An overlay would cut off their devices and sockets.
SYSTEM = tuple(map(Path, ("/dev", "/proc", "/run", "/sys")))
_REMOVABLE_DISKS = Path("/run/media")
_OCTAL_ESCAPE = re.compile(rb"\\([0-7]{3})")


def plan_mounts(
    guarded: Collection[Path], shared: Collection[Path], privileged: bool
) -> dict[Path, str]:
    """The kind of each mount. The `guarded` folders get a layer even inside what stays as it is."""
    points = _mount_points()
    open_folders = {*filter(Path.is_dir, SYSTEM), *shared}
    disks = {point for point in points if point.is_relative_to(_REMOVABLE_DISKS)}
    tops = {FILE_SYSTEM_ROOT, *(point for point in points if not nearest(point, open_folders))}
    for folder in sorted({*guarded, *disks} - open_folders):
        if nearest(folder, open_folders | tops) in open_folders:
            tops |= {folder, *(point for point in points if point.is_relative_to(folder))}
    # Without privilege, no overlay can lie on a folder that has another mount in it.
    crowded = set() if privileged else {above for point in points for above in point.parents}
    kinds = dict.fromkeys(open_folders, AS_IT_IS)
    for top in tops - open_folders:
        kinds.update(_cover(top, crowded, open_folders))
    return kinds


def _cover(path: Path, crowded: set[Path], open_folders: set[Path]) -> Iterator[tuple[Path, str]]:
    if not os.path.isdir(path):
        yield path, READ_ONLY
    elif path not in crowded:
        yield path, OVERLAY
    else:
        yield path, STORED
        for entry in entries_of(path):
            if entry.is_dir(follow_symlinks=False) and Path(entry) not in open_folders:
                yield from _cover(Path(entry), crowded, open_folders)


def _mount_points() -> set[Path]:
    fields = (line.split()[4] for line in Path("/proc/self/mountinfo").read_bytes().splitlines())
    names = (_OCTAL_ESCAPE.sub(lambda code: bytes([int(code[1], 8)]), name) for name in fields)
    points = {Path(os.fsdecode(name)) for name in names}
    # One that a later mount hides may have no path left.
    return {point for point in points if os.path.realpath(point) == str(point)}
