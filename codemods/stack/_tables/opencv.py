"""OpenCV."""

import ast

from chainercompat.migration.api.libraries import OPENCV
from chainercompat.migration.queries.syntax import is_constant
from chainercompat.migration.rules import Call

from .._rows import Function, Removed, Rewritten, Risk, Row, moved

_CONTOURS = Function("cv2", "findContours")
_RENAMED = """
    CV_LOAD_IMAGE_COLOR:IMREAD_COLOR CV_LOAD_IMAGE_GRAYSCALE:IMREAD_GRAYSCALE
    CV_LOAD_IMAGE_UNCHANGED:IMREAD_UNCHANGED CV_AA:LINE_AA
"""
_WITHOUT_PREFIX = """
    CAP_PROP_FPS CAP_PROP_FRAME_COUNT CAP_PROP_FRAME_HEIGHT CAP_PROP_FRAME_WIDTH CAP_PROP_POS_FRAMES
    CAP_PROP_POS_MSEC FONT_HERSHEY_SIMPLEX IMWRITE_JPEG_QUALITY INTER_AREA INTER_CUBIC INTER_LINEAR
"""
_IN_CV = " ".join(f"CV_{name}:{name}" for name in _WITHOUT_PREFIX.split())


def _is_unpacked_in_three(call: Call) -> bool:
    targets = getattr(call.file.parent(call.node), "targets", [])
    return any(len(getattr(target, "elts", ())) == 3 for target in targets)


def _is_read_at_1(call: Call) -> bool:
    parent = call.file.parent(call.node)
    return isinstance(parent, ast.Subscript) and is_constant(parent.slice, 1)


ROWS: list[Row] = [
    *moved(OPENCV["3.0"], "cv2", _RENAMED, "cv2"),
    *moved(OPENCV["3.0"], "cv2.cv", f"{_IN_CV} CV_FOURCC:VideoWriter_fourcc", "cv2"),
    Removed(OPENCV["3.0"], "cv2.cv", "the functions of `cv2`"),
    Rewritten(
        OPENCV["4.0"],
        _CONTOURS,
        "(None, *{call})",
        "`findContours` does not return the image",
        _is_unpacked_in_three,
    ),
    Risk(
        OPENCV["4.0"],
        _CONTOURS,
        "item 1 is the hierarchy, where OpenCV 3 had the contours; `[-2]` is the contours in both",
        _is_read_at_1,
    ),
]
