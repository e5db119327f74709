"""Finds out whether Chainer works in this environment, and what would cure it."""

from __future__ import annotations

import collections
import json
import os
import platform
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from chainercompat import repairs
from chainercompat.environments import releases
from chainercompat.environments.inventory import installed_versions, source_of
from chainercompat.errors import ToolError

_INSTALL = "chainercompat install"
_NO_GPU = re.compile(r"InsufficientDriver|NoDevice|NO_DEVICE|libcuda\.so|nvcuda\.dll")


class Check(NamedTuple):
    subject: str
    detail: str
    cure: str | None = None  # None unless it is a fault.
    is_warning: bool = False  # Something is amiss, but a run on the CPU does without it.


class _Step(NamedTuple):
    worked: bool
    detail: str


def examine() -> list[Check]:
    steps = _probe()
    versions = installed_versions(sys.path)
    install = _install_command(versions.get("chainer"))
    hook_fault = _hook_fault(steps["hook"].worked)
    checks = [Check("Python", f"{platform.python_version()} ({sys.executable})")]
    for subject in ("NumPy", "Chainer"):
        worked, detail = steps[subject.lower()]
        version = versions.get(subject.lower())
        if worked:
            checks.append(Check(subject, detail))
        elif version is None:
            checks.append(Check(subject, "not installed", install))
        else:
            lacks_repairs = version == releases.LATEST and steps["numpy"].worked
            cure = hook_fault.cure if hook_fault and lacks_repairs else install
            checks.append(Check(subject, f"{version} cannot be imported: {detail}", cure))
    checks.append(_cupy(versions, steps["cupy"]))
    if not steps["chainer"].worked:
        return [*checks, hook_fault] if hook_fault else checks
    # Where Chainer starts without the repairs, going without them is the user's right.
    in_force = hook_fault.detail if hook_fault else (steps["repairs"].detail or "none needed")
    worked, detail = steps["training"]
    return [
        *checks,
        Check("Repairs", in_force),
        Check("Training", detail, None if worked else install),
    ]


def _probe() -> dict[str, _Step]:
    """Runs in a new process, since a broken stack can crash one."""
    script = Path(repairs.__file__).with_name("probe.py")
    done = subprocess.run(
        [sys.executable, script], capture_output=True, text=True, errors="replace"
    )
    crash = _Step(False, f"Python crashed with status {done.returncode}")
    steps: dict[str, _Step] = collections.defaultdict(lambda: crash)
    for line in done.stdout.splitlines():
        if line.startswith('["'):
            name, worked, detail = json.loads(line)
            steps[name] = _Step(worked, detail.strip().partition("\n")[0])
    return steps


def _install_command(installed: str | None) -> str:
    """Keeps the release that is installed, if this Python can run it."""
    if installed is None or installed == releases.LATEST:
        return _INSTALL
    try:
        releases.check_python(releases.resolve(installed), sys.version_info[:2])
    except ToolError:
        return _INSTALL
    return f"{_INSTALL} --chainer {installed}"


def _hook_fault(hook_loaded: bool) -> Check | None:
    if not repairs.enabled():
        cure = f"set {repairs.SWITCH}=" if os.name == "nt" else f"unset {repairs.SWITCH}"
        return Check("Repairs", f"turned off by {repairs.SWITCH}=0", cure)
    if not hook_loaded:
        cure = f"pip install --force-reinstall --no-deps {shlex.join(source_of('chainercompat'))}"
        return Check("Repairs", "not loaded: chainercompat.pth is not in site-packages", cure)
    return None


def _cupy(versions: dict[str, str], step: _Step) -> Check:
    """Never a fault, since Chainer works without it."""
    found = [f"{name} {version}" for name, version in versions.items() if name.startswith("cupy")]
    if not found:
        return Check("CuPy", "not installed (needed only for a GPU)")
    if step.worked:
        return Check("CuPy", f"{', '.join(found)}; {step.detail}")
    detail = f"{', '.join(found)} is unusable, so only the CPU works: {step.detail}"
    return Check("CuPy", f"{detail}; {_cupy_advice(found, step.detail)}", is_warning=True)


def _cupy_advice(found: list[str], error: str) -> str:
    name, version = found[0].split()
    if len(found) > 1:
        return "uninstall them all, and install one"
    if _NO_GPU.search(error):
        return "it needs an NVIDIA GPU, and a driver as new as its CUDA"
    if int(version.partition(".")[0]) < 14:
        return f"it needs a CUDA toolkit, which `pip install '{name}[ctk]>=14'` does without"
    return f"`pip install '{name}[ctk]'` adds the CUDA toolkit"
