"""Confines its own process, and then becomes the command: `launcher.py PLAN.json COMMAND..`

It is run as a script with the standard library alone, since every run pays for its start.
"""

from __future__ import annotations

import ctypes
import json
import os
import signal
import struct
import sys

ERROR_FILE = "launch-error"
# The kinds of mount in a plan.
OVERLAY, STORED, AS_IT_IS, READ_ONLY, EMPTY = "overlay", "stored", "as it is", "read-only", "empty"

_CLONE_NEWNS, _CLONE_NEWUSER = 0x20000, 0x10000000
_MS_RDONLY, _MS_REMOUNT, _MS_BIND, _MS_REC, _MS_SLAVE = 1, 32, 1 << 12, 1 << 14, 1 << 19
_LANDLOCK_CREATE_RULESET, _LANDLOCK_ADD_RULE, _LANDLOCK_RESTRICT_SELF = 444, 445, 446
_WRITE_FILE, _REMOVE_OR_MAKE, _REFER, _TRUNCATE = 1 << 1, 0x1FF << 4, 1 << 13, 1 << 14
_PR_SET_NO_NEW_PRIVS = 38


def _call(function: str, purpose: str, *arguments: object) -> int:
    words = [ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]
    result: int = getattr(ctypes.CDLL(None, use_errno=True), function)(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), purpose)
    return result


def _mount(source: str, target: str, kind: str = "", flags: int = 0, options: str = "") -> None:
    names = map(os.fsencode, (source, target, kind))
    _call("mount", f"mount {source}", *names, flags, options.encode())


def _enter_namespace(privileged: bool) -> None:
    user, group = os.geteuid(), os.getegid()
    _call("unshare", "make a mount namespace", _CLONE_NEWNS | (0 if privileged else _CLONE_NEWUSER))
    maps = {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}
    for name, text in () if privileged else maps.items():
        with open(f"/proc/self/{name}", "w") as file:
            file.write(text)
    _mount("none", "/", flags=_MS_REC | _MS_SLAVE)


def _overlay(lower: str, upper: str, target: str, privileged: bool) -> None:
    os.mkdir(f"{upper}.work")
    # By descriptor, since a comma or a colon in a path would end the option.
    descriptors = [os.open(path, os.O_PATH) for path in (lower, upper, f"{upper}.work")]
    layers = "lowerdir={},upperdir={},workdir={}".format(
        *(f"/proc/self/fd/{descriptor}" for descriptor in descriptors)
    )
    features = "redirect_dir=on,metacopy=off,index=off" if privileged else "userxattr"
    try:
        # Without `volatile`, the end of each run would wait for the whole disk.
        _mount("overlay", target, "overlay", options=f"{layers},{features},volatile")
    except OSError as error:
        raise OSError(error.errno, error.strerror, f"lay an overlay on {lower}") from error
    finally:
        for descriptor in descriptors:
            os.close(descriptor)


def _bind_read_only(path: str, target: str) -> None:
    _mount(path, target, flags=_MS_BIND)
    # Only a privileged process may drop these.
    locked = os.statvfs(path).f_flag & (os.ST_NOSUID | os.ST_NODEV | os.ST_NOEXEC)
    _mount(path, target, flags=_MS_BIND | _MS_REMOUNT | _MS_RDONLY | locked)


def _build_view(view: str, mounts: list[tuple[str, str, str, bool]], privileged: bool) -> None:
    for kind, path, stored, is_needed in mounts:
        target = view + path
        try:
            if kind == OVERLAY:
                _overlay(path, stored, target, privileged)
            elif kind == READ_ONLY:
                _bind_read_only(path, target)
            elif kind == EMPTY:
                _mount("tmpfs", target, "tmpfs")
            else:
                if not os.path.exists(target):
                    os.makedirs(target)
                _mount(stored or path, target, flags=_MS_BIND | _MS_REC)
        except OSError:
            if is_needed:
                raise
            if kind == OVERLAY and os.access(path, os.X_OK):  # Such as FAT.
                _bind_read_only(path, target)
    os.chroot(view)


def _forbid_writing_outside(writable: list[str]) -> None:
    """With Landlock, where the kernel has it."""
    try:
        version = _call("syscall", "", _LANDLOCK_CREATE_RULESET, None, 0, 1)
    except OSError:
        return
    if version < 2:  # The first forbids every move from one folder to another.
        return
    to_a_file = _WRITE_FILE | (_TRUNCATE if version > 2 else 0)
    rights = to_a_file | _REMOVE_OR_MAKE | _REFER
    purpose = "use Landlock"
    rules = _call("syscall", purpose, _LANDLOCK_CREATE_RULESET, struct.pack("=Q", rights), 8, 0)
    for path in filter(os.path.exists, writable):
        allowed = rights if os.path.isdir(path) else to_a_file
        rule = struct.pack("=Qi", allowed, os.open(path, os.O_PATH))
        _call("syscall", purpose, _LANDLOCK_ADD_RULE, rules, 1, rule, 0)
    _call("prctl", purpose, _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    _call("syscall", purpose, _LANDLOCK_RESTRICT_SELF, rules, 0)


def _launch(plan_file: str, command: list[str]) -> None:
    with open(plan_file) as file:
        plan = json.load(file)
    if "mounts" in plan:
        _enter_namespace(plan["privileged"])
        _build_view(plan["view"], plan["mounts"], plan["privileged"])
    elif sys.platform == "linux":
        _forbid_writing_outside(plan["writable"])
    for path in filter(os.path.lexists, plan["removed"]):
        os.unlink(path)
    os.chdir(plan["cwd"])
    if command:
        for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these; a shell must not.
            signal.signal(number, signal.SIG_DFL)
        try:
            os.execvp(command[0], command)
        except OSError as error:
            raise OSError(error.errno, error.strerror, f"run {command[0]}") from error


if __name__ == "__main__":
    with open(os.path.join(os.path.dirname(sys.argv[1]), ERROR_FILE), "wb") as report:
        try:
            _launch(sys.argv[1], sys.argv[2:])
        except OSError as failure:
            verb = "use " if os.path.isabs(failure.filename or "") else ""
            action = verb + (failure.filename or "enter a namespace")
            report.write(os.fsencode(f"cannot {action}: {failure.strerror}"))
            sys.exit(1)
