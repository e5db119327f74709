"""Reports an error that ends the project's code. A pipe or a shell script hides its status."""

from __future__ import absolute_import

import atexit
import errno
import multiprocessing.process
import os
import signal
import sys
import traceback

from . import UNCAUGHT_FILE

# The other end has gone on purpose, as `| head` or a worker's parent does.
_HUNG_UP = (errno.EPIPE, errno.ECONNRESET)
_SECONDS_TO_EXIT = 10


def report_uncaught(trace, folder):
    def report(kind, error, frames):
        if _is_in_the_project(frames, trace) and getattr(error, "errno", None) not in _HUNG_UP:
            text = "".join(traceback.format_exception(kind, error, frames))
            with open(os.path.join(folder, UNCAUGHT_FILE), "ab") as file:
                file.write(text if isinstance(text, bytes) else text.encode("utf-8", "replace"))

    def report_last():
        if not reported:
            reported.append(True)
            report(*map(vars(sys).get, ("last_type", "last_value", "last_traceback")))

    reported = []
    atexit.register(report_last)
    _watch_exit(report_last)
    _watch_workers(report)


def _watch_exit(report_last):
    """After an error, a thread that still waits or a lock that is still held prevents the exit."""
    show = sys.excepthook

    def hook(*error):
        show(*error)
        if sys._getframe().f_back is None:  # Python calls it, not a program that goes on.
            report_last()
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(_SECONDS_TO_EXIT)

    sys.excepthook = hook


def _watch_workers(report):
    """Their parent seldom looks at how they ended."""
    classes = vars(multiprocessing.process)
    base = classes.get("BaseProcess") or classes["Process"]
    bootstrap = vars(base)["_bootstrap"]

    def watched_bootstrap(process, *args, **kwargs):
        run = process.run

        def watched_run():
            try:
                run()
            except Exception as error:
                if not isinstance(error, EOFError):  # Its parent has hung up.
                    report(*sys.exc_info())
                raise

        process.run = watched_run
        return bootstrap(process, *args, **kwargs)

    base._bootstrap = watched_bootstrap


def _is_in_the_project(frames, trace):
    while frames and not trace.user_file(frames.tb_frame):
        frames = frames.tb_next
    return bool(frames)
