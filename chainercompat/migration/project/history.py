"""When a project's code was last worked on, by its git history."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Iterable
from datetime import date, datetime, timezone
from pathlib import Path

# Chainer's development ended in December 2019, so a later commit says nothing of its release.
_END = date(2020, 1, 1)
# A hook sets these for its own repository and folder.
_OF_A_HOOK = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")


def last_change(folder: Path, without: Iterable[Path] = ()) -> date | None:
    """The day of the last commit before 2020 that changed Python code in the folder."""
    if not any((each / ".git").exists() for each in (folder, *folder.parents)):
        return None
    left_out = (f":(exclude,literal){inner.relative_to(folder).as_posix()}" for inner in without)
    environment = {name: value for name, value in os.environ.items() if name not in _OF_A_HOOK}
    try:
        log = subprocess.run(
            # The author's time, since a rebase renews the committer's.
            [
                "git",
                "log",
                "--no-show-signature",
                "--format=%at",
                "--",
                "*.py",
                "*.ipynb",
                *left_out,
            ],
            cwd=folder,
            env={**environment, "GIT_NO_LAZY_FETCH": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=True,
        )
    except (OSError, subprocess.CalledProcessError):  # No git, or no commit yet.
        return None
    end = datetime(_END.year, _END.month, _END.day, tzinfo=timezone.utc).timestamp()
    times = [time for time in map(int, log.stdout.split()) if time < end]
    return datetime.fromtimestamp(max(times), timezone.utc).date() if times else None
