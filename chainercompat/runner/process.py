"""Sets up the program's process, and runs a script in it the way `python script.py` does."""

from __future__ import annotations

import os
import sys
from importlib.machinery import SourceFileLoader
from types import TracebackType

from chainercompat.runner import CPU_VARIABLE, EXPORT_VARIABLE, importing

# Python compiles a script itself, past every hook, so `python -c` does it instead.
LAUNCH = "__import__('chainercompat.runner.process').runner.process.launch()"


def prepare() -> None:
    """Called by `sitecustomize`."""
    script = sys.argv[0]
    if script != "-c" and os.path.isfile(script) and importing.is_the_users(script):
        flags = getattr(sys, "orig_argv", [])[1 : -len(sys.argv)]
        os.execv(sys.executable, [sys.executable, *flags, "-c", LAUNCH, *sys.argv])
    importing.install()
    if os.environ.get(CPU_VARIABLE):
        from chainercompat.verify.probe import cpu

        cpu.install()
    if folder := os.environ.pop(EXPORT_VARIABLE, None):  # Only the first process is watched.
        from chainercompat.export.startup import watch

        watch(folder)


def launch() -> None:
    del sys.argv[0]
    path = os.path.abspath(sys.argv[0])
    if sys.path[0] == "":
        sys.path[0] = os.path.dirname(os.path.realpath(path))
    namespace = vars(sys.modules["__main__"])
    loader = SourceFileLoader("__main__", path)
    namespace.update(__file__=path, __cached__=None, __loader__=loader)
    try:
        exec(
            importing.code_of(path) or loader.source_to_code(loader.get_data(path), path), namespace
        )
    except BaseException:
        _hide_own_frames()
        raise


def _hide_own_frames() -> None:
    show = sys.excepthook

    def hook(kind: type[BaseException], error: BaseException, frames: TracebackType | None) -> None:
        while frames and not importing.is_the_users(frames.tb_frame.f_code.co_filename):
            frames = frames.tb_next
        show(kind, error.with_traceback(frames), frames)

    sys.excepthook = hook
