"""Tells by its content how a file can be read."""

from __future__ import annotations

import enum
import pickletools
import re
import zipfile
from pathlib import Path


class Format(str, enum.Enum):
    NUMPY = "numpy"
    HDF5 = "hdf5"
    PICTURE = "picture"
    TEXT = "text"
    PICKLE = "a pickle"
    DRAWING = "a drawing or a page"
    UNKNOWN = "an unknown format"


_SIGNATURES = {
    Format.NUMPY: rb"\x93NUMPY",
    Format.HDF5: rb"\x89HDF\r\n",
    Format.PICTURE: (
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM.{4}\0\0\0\0|II\*\0|MM\0\*|RIFF.{4}WEBP|P[1-6]\s+[#\d]"
    ),
    # Their numbers are coordinates and identities.
    Format.DRAWING: rb"%PDF|%!PS|\s*(?:strict )?(?:di)?graph\s+\w*\s*\{|.*?<svg\b",
}
_HEAD = 4096


def format_of(path: Path) -> Format:
    with path.open("rb") as file:
        head = file.read(_HEAD)
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return kind
    if head.startswith(b"PK"):
        return Format.NUMPY if _is_npz(path) else Format.UNKNOWN
    if _is_pickle(path, head):  # Python 2 writes them as text.
        return Format.PICKLE
    return Format.UNKNOWN if re.search(rb"[\0-\x06\x0e-\x1a]", head) else Format.TEXT


def _is_npz(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return all(name.endswith(".npy") for name in archive.namelist())


def _is_pickle(path: Path, head: bytes) -> bool:
    if re.match(rb"\x80[\x02-\x05]", head):
        return True
    try:
        with path.open("rb") as file:
            operations = sum(1 for _ in pickletools.genops(file))
            return operations > 1 and file.read(1) in (b"", b"(", b"c")
    except UnicodeDecodeError:  # `genops` cannot read Python 2's strings of bytes.
        return bool(re.search(rb"^p\d+$", head, re.MULTILINE))
    except ValueError:
        return False
