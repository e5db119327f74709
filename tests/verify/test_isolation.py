"""`verify` leaves the user's files as they were, and no process."""

import fcntl
import signal
import subprocess
import sys
import time

import pytest

from chainercompat.verify.mirror import LARGE, Mirror
from support.command import chainercompat, contents, verify
from support.oracle import write_files

# Every process, one in a session of its own too, holds a lock for as long as it lives.
LINGERING = """\
import fcntl, subprocess, sys, time
lock = open(sys.argv[1], 'a')
fcntl.flock(lock, fcntl.LOCK_SH)
if len(sys.argv) == 2:
    subprocess.Popen([sys.executable] + sys.argv + ['child'], start_new_session=True)
else:
    lock.write('.')
    lock.flush()
time.sleep(60)
"""


def wait_until(condition):
    deadline = time.monotonic() + 50
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_free(path):
    with path.open() as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True


def test_interrupt_ends_every_process(tmp_path):
    write_files(tmp_path / "src", LINGERING)
    lock = tmp_path / "lock"
    lock.touch()
    command = [sys.executable, "-m", "chainercompat", "verify", "src", "--", "main.py", lock]
    with subprocess.Popen(command, cwd=tmp_path) as process:
        wait_until(lambda: lock.read_text() == "..")
        assert not is_free(lock)
        process.send_signal(signal.SIGTERM)
    assert process.returncode == 130
    wait_until(lambda: is_free(lock))


def test_timeout(tmp_path):
    verdict = verify(tmp_path, "import time; time.sleep(60)", timeout=0.2)
    assert (verdict["verdict"], verdict["status"]) == ("timed-out", 2)


@pytest.mark.parametrize("python", ["python2", "python3"])
def test_writes_never_reach_the_users_files(tmp_path, python):
    main = """\
import os
print(os.path.getsize('data/large') + int(open('../beside/number').read()))
for name in ('data/large', 'data/new', 'small', '../beside/number'):
    with open(name, 'a') as file:
        file.write('1')
print(os.path.getsize('data/large'))
"""
    write_files(tmp_path, {"beside/number": "7"})
    write_files(tmp_path / "src", {"main.py": main, "data/large": bytes(LARGE + 1), "small": ""})
    before = contents(tmp_path)
    verdict = verify(tmp_path, {}, command=(python, "src/main.py"))
    assert (verdict["verdict"], verdict["values_compared"]) == ("same", 2)
    assert contents(tmp_path) == before


def test_large_data_is_linked_and_code_is_copied(tmp_path):
    files = {f"images/{n}/a.png": bytes(LARGE // 2) for n in range(3)}
    write_files(tmp_path / "src", {**files, "images/fetch.py": "", "labels.txt": "cat"})
    mirror = Mirror(tmp_path / "src")
    mirror.copy_to(tmp_path / "copy")
    links = {path for path in (tmp_path / "copy").rglob("*") if path.is_symlink()}
    assert links == {tmp_path / "copy" / name for name in files}
    assert not mirror.overwritten()
    (tmp_path / "copy/images/0/a.png").write_text("")
    assert mirror.overwritten() == [tmp_path / "src/images/0/a.png"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing -- python main.py", "missing is not a folder"),
        (". --steps 0 -- python main.py", "--steps must be greater than 0"),
        (". --report no/page.html -- python main.py", "cannot write the report"),
        (". -- no-such-program", "cannot run no-such-program"),
    ],
)
def test_bad_input(tmp_path, arguments, message):
    done = chainercompat("verify", *arguments.split(), cwd=tmp_path)
    assert done.returncode == 2
    assert message in done.stderr
