"""CPU time and memory of `migrate`, beside pyupgrade and a bare libcst round trip.

    python benchmarks/migrate_speed.py TREE [--scaling]

Each tool gets a fresh copy of the tree's Python files, and rewrites it in place.
"""

from __future__ import annotations

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

EXAMPLE = Path(__file__).parent.parent / "examples" / "v1_project"
ROUND_TRIP = """
import contextlib, sys, libcst
for name in sys.argv[1:]:
    with open(name, "rb") as file, contextlib.suppress(libcst.ParserSyntaxError):  # Python 2.
        libcst.parse_module(file.read()).bytes
"""
Files = dict[Path, bytes]


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


def migrate(files: Files) -> list[str]:
    return ["-m", "chainercompat", "migrate", "--from", "1", "."]


TOOLS: dict[str, Callable[[Files], list[str]]] = {
    "pyupgrade": lambda files: ["-m", "pyupgrade", "--py39-plus", *map(str, files)],
    "libcst round trip": lambda files: ["-c", ROUND_TRIP, *map(str, files)],
    "migrate": migrate,
}


def run_once(arguments: list[str], files: Files) -> Cost:
    with tempfile.TemporaryDirectory() as scratch:
        for path, data in files.items():
            Path(scratch, path).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, path).write_bytes(data)
        start = time.perf_counter()
        # -I keeps the tree's own modules from shadowing the standard library.
        child = subprocess.Popen(
            [sys.executable, "-I", *arguments],
            cwd=scratch,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        _, status, usage = os.wait4(child.pid, 0)
        if os.waitstatus_to_exitcode(status) not in (0, 1):
            raise SystemExit(f"{arguments[:2]} failed on this tree")
        cpu = usage.ru_utime + usage.ru_stime
        return Cost(cpu, time.perf_counter() - start, usage.ru_maxrss / 1024)


def compare(jobs: dict[str, tuple[list[str], Files]], repeats: int) -> None:
    """Ratios are to the first job. The jobs take turns, so that they meet the same load."""
    rounds = [[run_once(*job) for job in jobs.values()] for _ in range(repeats)]
    costs = [Cost(*map(statistics.median, zip(*runs))) for runs in zip(*rounds)]
    for name, cost in zip(jobs, costs):
        print(
            f"  {name:20} {cost.cpu:6.2f} s CPU  x{cost.cpu / costs[0].cpu:5.2f}"
            f"  {cost.wall:6.2f} s wall  {cost.megabytes:4.0f} MB"
        )


def read_tree(root: Path) -> Files:
    return {path.relative_to(root): path.read_bytes() for path in sorted(root.rglob("*.py"))}


def long_file(classes: int) -> Files:
    net = (EXAMPLE / "net.py").read_text()
    imports, _, model = net.partition("class ")
    copies = ("class " + model.replace("ShapeNet", f"Net{n}") for n in range(classes))
    return {Path("nets.py"): (imports + "\n\n".join(copies)).encode()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--scaling", action="store_true", help="also ten times the code")
    options = parser.parse_args()

    files = read_tree(options.tree)
    print(f"{len(files)} files, {sum(data.count(10) for data in files.values()):,} lines")
    compare({name: (tool(files), files) for name, tool in TOOLS.items()}, options.repeats)
    print("One small file")
    compare({"migrate": (migrate(files), long_file(1))}, options.repeats)
    if options.scaling:
        tenfold = {f"copy{n}" / path: data for n in range(10) for path, data in files.items()}
        for title, small, large in (
            ("Ten times the files", files, tenfold),
            ("One file ten times as long", long_file(200), long_file(2000)),
        ):
            print(title)
            compare({"once": (migrate(small), small), "tenfold": (migrate(large), large)}, 1)


if __name__ == "__main__":
    main()
