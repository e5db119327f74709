"""Reports an error that ends the project's code. A pipe or a shell script hides its status."""

from __future__ import absolute_import

import atexit
import errno
import os
import sys
import traceback

from . import UNCAUGHT_FILE


def report_at_exit(trace, folder):
    atexit.register(_report, trace, os.path.join(folder, UNCAUGHT_FILE))


def _report(trace, path):
    error, frames = vars(sys).get("last_value"), vars(sys).get("last_traceback")
    # `| head` ends a program on purpose.
    if _is_in_the_project(frames, trace) and getattr(error, "errno", None) != errno.EPIPE:
        text = "".join(traceback.format_exception(vars(sys)["last_type"], error, frames))
        with open(path, "ab") as file:
            file.write(text if isinstance(text, bytes) else text.encode("utf-8", "replace"))


def _is_in_the_project(frames, trace):
    while frames and not trace.user_file(frames.tb_frame):
        frames = frames.tb_next
    return bool(frames)
