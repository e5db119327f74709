"""Keeps the compiled migration of each project for as long as none of its files changes."""

from __future__ import annotations

import marshal
import os
import sys
from importlib.util import source_hash
from types import CodeType
from typing import Any

from chainercompat.errors import ToolError
from chainercompat.runner import PREFIX_VARIABLE

# What `compiling` writes, with marshal:
#   stamps    path -> `stamp(path)`, for every file that the result depends on
#   code      path -> marshalled code, or None where Python should compile the file itself
#   eras      path -> what its project was written for, as text
#   texts     the text of a file or a notebook's cell -> its migration, for `exec`
#   findings  path -> its manual findings, as text
#   failures  path -> why it could not be migrated
Index = dict[str, Any]


def stamp(path: str) -> tuple[int, ...] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def text_key(source: str) -> str:
    """The same for any line ends, and with or without a last one."""
    return "\n".join(source.lstrip("\ufeff").rstrip().splitlines())


_PATIENCE = 20  # Seconds.
_SLOW_START = (
    "chainercompat: still analysing the Python files around {}. If unrelated code lies beside or "
    "below it, move the project to a folder of its own.\n"
)


class Cache:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._indexes: list[Index] = []

    def code(self, path: str) -> CodeType | None:
        """A file that no project in hand holds, a new one say, is the way into another."""
        index = next((each for each in self._indexes if _holds(each, path)), None)
        if index is None:
            index = self._stored(path) or self._compiled(path)
            self._indexes.insert(0, index)
        for text in filter(None, (index["eras"].get(path), index["findings"].get(path))):
            self._show_once(text)
        if failure := index["failures"].get(path):  # Its numbers may be wrong, so say so each time.
            print(failure, file=sys.stderr)
        code = index["code"].get(path)
        return code and marshal.loads(code)

    def text(self, source: str) -> str:
        """The migration of a text that a project in hand holds. Any other text as it is."""
        key = text_key(source)
        return next((each["texts"][key] for each in self._indexes if key in each["texts"]), source)

    def _file(self, *key: str) -> str:
        return os.path.join(self._folder, source_hash(ascii(key).encode()).hex())

    def _index_file(self, path: str) -> str:
        return self._file(os.path.dirname(path), sys.prefix, sys.version, str(sys.flags.optimize))

    def _stored(self, path: str) -> Index | None:
        try:
            with open(self._index_file(path), "rb") as file:
                index = marshal.loads(file.read())
        except (OSError, EOFError, ValueError):
            return None
        fresh = all(stamp(each) == known for each, known in index["stamps"].items())
        return index if fresh and path in index["code"] else None

    def _compiled(self, path: str) -> Index:
        import subprocess
        import tempfile
        import threading

        try:
            os.makedirs(self._folder, exist_ok=True)
            descriptor, draft = tempfile.mkstemp(dir=self._folder)
        except OSError as error:
            raise ToolError(
                f"cannot write to {self._folder}: {error.strerror}; "
                "name another folder in CHAINERCOMPAT_CACHE_DIR"
            ) from error
        optimize = ["-O"] * sys.flags.optimize
        notice = threading.Timer(_PATIENCE, sys.stderr.write, [_SLOW_START.format(path)])
        notice.daemon = True
        notice.start()
        with open(descriptor, "w+b") as file:
            done = subprocess.run(
                [sys.executable, *optimize, "-m", "chainercompat.runner.compiling", path],
                cwd=self._folder,  # Away from the user's modules, which could hide ours.
                env={**os.environ, PREFIX_VARIABLE: ""},
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=subprocess.PIPE,
            )
            notice.cancel()
            notice.join()  # The program may fork, or count its threads.
            if done.returncode:
                os.unlink(draft)
                raise ToolError(done.stderr.decode(errors="replace").strip())
            file.seek(0)
            index: Index = marshal.loads(file.read())
        os.replace(draft, self._index_file(path))
        return index

    def _show_once(self, text: str) -> None:
        try:
            os.close(os.open(self._file(text), os.O_CREAT | os.O_EXCL))
        except OSError:
            return
        print(text, file=sys.stderr)


def _holds(index: Index, path: str) -> bool:
    return path in index["code"] and index["stamps"][path] == stamp(path)
