"""`verify` leaves the user's files as they were, and no process."""

import fcntl
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

from chainercompat.errors import ToolError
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
    command = [sys.executable, "-m", "chainercompat", "verify", "src", "--share", lock]
    command += ["--", "main.py", lock]
    with subprocess.Popen(command, cwd=tmp_path) as process:
        wait_until(lambda: lock.read_text() == "..")
        assert not is_free(lock)
        process.send_signal(signal.SIGTERM)
    assert process.returncode == 130
    wait_until(lambda: is_free(lock))


def test_timeout(tmp_path):
    verdict = verify(tmp_path, "import time; time.sleep(60)", timeout=0.2)
    assert (verdict["verdict"], verdict["status"]) == ("timed-out", 2)


# Each way of reaching a file. Every one has to succeed, and to be seen by this run alone.
DESTRUCTIVE = """\
import ctypes, os, shutil, sqlite3, subprocess, sys
def run(command):
    subprocess.check_call(command, shell=True)
def append(name):
    with open(name, 'a') as file:
        file.write('1')

for name in ('data/large', 'data/new', 'result/log', 'linked-file', '../beside/number'):
    append(name)
append(os.path.join(os.path.dirname(os.getcwd()), 'beside', 'number'))
append(os.path.join(os.environ['DATA'], 'number'))
append(sys.argv[1])
os.remove('result/old')
shutil.rmtree('result/folder')
os.mkdir('result/folder')
os.rename('data/folder', 'data/renamed')
os.chmod('data/mode', 0o600)
os.utime('data/mode', (0, 0))
run('echo 2 | tee data/teed > /dev/null; cp data/teed data/copied; mv data/moved result/moved')
run('ln data/hard data/hard2 && echo 3 >> data/hard2; rm -r .git/objects')
database = sqlite3.connect('data/base.db')
database.execute('create table t (x)')
database.commit()
assert not ctypes.CDLL(None).truncate(b'data/native', ctypes.c_long(1))
names = 'data/large', 'result/log', '../beside/number', 'data/hard', 'data/copied', '.git/HEAD'
assert [os.path.getsize(name) for name in names] == [5000001, 3, 4, 3, 2, 1]
assert (os.listdir('result/folder'), os.listdir('data/renamed')) == ([], ['file'])
print(1)
"""
# An ordinary user: inside this namespace the process has no privilege.
AS_A_USER = ("unshare", "--user", "--map-user=1000", "--map-group=1000")
# A system that offers no namespace.
WITHOUT_NAMESPACES = (
    *("unshare", "--user", "--map-root-user", "sh", "-c"),
    'echo 0 > /proc/sys/user/max_user_namespaces; exec setpriv --bounding-set -all "$@"',
    "sh",
)
HAS_NAMESPACES = (
    bool(shutil.which("unshare")) and not subprocess.run([*AS_A_USER, "true"]).returncode
)
needs_namespaces = pytest.mark.skipif(not HAS_NAMESPACES, reason="no user namespaces")


def verify_by_command(folder, *arguments, prefix=(), **options):
    command = [*prefix, sys.executable, "-m", "chainercompat", "verify", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, **options)


def state(folder):
    stamps = {path: (path.lstat().st_mode, path.lstat().st_mtime_ns) for path in folder.rglob("*")}
    return contents(folder), stamps


@pytest.mark.parametrize(
    ("python", "method", "prefix"),
    [
        pytest.param("python2", "overlay", (), marks=needs_namespaces),
        pytest.param("python3", "overlay", AS_A_USER, marks=needs_namespaces),
        pytest.param("python3", None, WITHOUT_NAMESPACES, marks=needs_namespaces),
        ("python2", "copy", ()),
    ],
    ids=["overlay", "overlay without privilege", "no namespaces", "copy"],
)
def test_nothing_reaches_the_users_files(tmp_path, python, method, prefix):
    home = tmp_path / "a home, with:signs"
    data = dict.fromkeys(("mode", "teed", "copied", "moved", "hard", "folder/file"), "x")
    data.update({"large": bytes(5_000_000), "native": "long", "base.db": ""})
    write_files(home / "src/data", data)
    write_files(home / "src", {"main.py": DESTRUCTIVE, ".git/HEAD": "x", ".git/objects/x": ""})
    write_files(home / "beside", {"number": "7"})
    write_files(tmp_path / "disk/runs", {"log": "x", "old": "", "folder/file": "", "far": ""})
    (home / "src/result").symlink_to(tmp_path / "disk/runs")
    (home / "src/linked-file").symlink_to(tmp_path / "disk/runs/far")
    before = state(tmp_path)
    flags = [f"--isolation={method}"] if method else []
    done = verify_by_command(
        home,
        *("src", *flags, "--format=json", "--", python, "src/main.py", home / "src/result/log"),
        prefix=prefix,
        env={**os.environ, "DATA": str(home / "beside")},
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert state(tmp_path) == before


def test_the_program_reads_back_its_own_writes_alone(tmp_path):
    main = """\
import os
assert not os.path.exists('../mark'), 'another run was here'
open('../mark', 'w').close()
print(int(os.path.exists('../mark')))
"""
    assert verify(tmp_path, main)["verdict"] == "same"
    assert not (tmp_path / "mark").exists()


@needs_namespaces
def test_a_mount_inside_the_project_is_out_of_reach_without_privilege(tmp_path):
    main = "open('disk/log', 'a').write('2'); open('new', 'w'); print(open('disk/log').read())"
    write_files(tmp_path / "src", {"main.py": main, "disk/hidden": ""})
    script = 'mount -t tmpfs none src/disk && echo 1 > src/disk/log && "$@" && cat src/disk/log'
    prefix = (
        "unshare",
        "--user",
        "--map-root-user",
        "--mount",
        "sh",
        "-c",
        script,
        "sh",
        *AS_A_USER,
    )
    done = verify_by_command(tmp_path, "src", "--isolation=overlay", "--", "main.py", prefix=prefix)
    assert done.stdout.startswith("same: "), done.stdout + done.stderr
    assert done.stdout.endswith("\n1\n")
    assert not (tmp_path / "src/new").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="needs Landlock")
def test_in_a_copy_a_full_path_cannot_write_to_the_project(tmp_path):
    log = tmp_path / "src/log"
    verdict = verify(
        tmp_path, {"main.py": f"open({str(log)!r}, 'w')", "log": "1"}, isolation="copy"
    )
    assert log.read_text() == "1"
    assert verdict["status"] == 2 and "--share" in verdict["notes"][0]


@pytest.mark.parametrize("place", ["src/data", "beside"])
def test_too_much_to_copy_is_refused_until_it_is_shared(tmp_path, place):
    huge = tmp_path / place / "huge"
    huge.parent.mkdir(parents=True)
    with huge.open("wb") as file:
        file.truncate(100 * 10**9)
    path = os.path.relpath(huge, tmp_path / "src")
    main = f"import os\nprint(os.path.getsize({path!r}))\nopen({path!r} + '.seen', 'w')"
    with pytest.raises(ToolError, match=f"{huge.parent} is too large.*--share {huge.parent}"):
        verify(tmp_path, main, isolation="copy")
    if HAS_NAMESPACES:
        assert verify(tmp_path, main)["verdict"] == "same"
    assert os.listdir(huge.parent) == ["huge"]
    for method in ["copy"] + ["overlay"] * HAS_NAMESPACES:
        assert verify(tmp_path, main, isolation=method, shared=[huge.parent])["verdict"] == "same"
        huge.with_suffix(".seen").unlink()


def test_to_share_the_folder_above_does_not_share_the_project(tmp_path):
    main = "open('inside', 'w'); open('../beside/outside', 'w'); print(1)"
    (tmp_path / "beside").mkdir()
    for method in ["copy"] + ["overlay"] * HAS_NAMESPACES:
        assert verify(tmp_path, main, isolation=method, shared=[tmp_path])["verdict"] == "same"
        assert os.listdir(tmp_path / "src") == ["main.py"]
        (tmp_path / "beside/outside").unlink()


def test_a_port_kept_elsewhere_finds_the_data_beside_the_original(tmp_path):
    main = "print(open('../data/number').read())"
    write_files(
        tmp_path, {"one/src/main.py": main, "one/data/number": "7", "two/port/main.py": main}
    )
    done = verify_by_command(tmp_path, "one/src", "--against=two/port", "--", "main.py")
    assert done.stdout.startswith("same: 1 value"), done.stdout + done.stderr
    assert os.listdir(tmp_path / "two") == ["port"]


def test_every_run_gets_the_piped_input(tmp_path):
    write_files(tmp_path / "src", "import sys\nprint(sum(map(int, sys.stdin)))")
    write_files(tmp_path / "port", "print(300000)")
    done = verify_by_command(
        tmp_path, "src", "--against=port", "--", "main.py", input="3\n" * 10**5
    )
    assert done.stdout.startswith("same: 1 value"), done.stdout + done.stderr


def test_an_open_pipe_that_nobody_reads_is_not_waited_for(tmp_path):
    write_files(tmp_path / "src", "print(1)")
    reading_end, writing_end = os.pipe()
    done = verify_by_command(tmp_path, "src", "--", "main.py", stdin=reading_end, timeout=100)
    os.close(reading_end), os.close(writing_end)
    assert done.returncode == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing -- python main.py", "missing is not a folder"),
        (". --steps 0 -- python main.py", "--steps must be greater than 0"),
        (". --report no/page.html -- python main.py", "cannot write the report"),
        (". --share nowhere -- python main.py", "cannot share nowhere: no such"),
        (". --share . -- python main.py", "each side needs its own code"),
        (". -- no-such-program", "cannot run no-such-program"),
    ],
)
def test_bad_input(tmp_path, arguments, message):
    done = chainercompat("verify", *arguments.split(), cwd=tmp_path)
    assert done.returncode == 2
    assert message in done.stderr
