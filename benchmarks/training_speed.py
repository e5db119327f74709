"""CPU time of migrated training over a hand port's, and the memory of volatile evaluation.

Each side has a process of its own, since carrying `volatile` touches every function call in one.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from chainercompat.environments import Spec, ensure

DATA = Path(__file__).with_name("data")
ROUNDS = 60
WIDTHS = {"MLP": (16, 500), "ConvNet": (4, 32), "LSTM": (16, 200)}
BATCHES = (10, 100)


def project(folder, nets):
    folder.mkdir()
    shutil.copy(DATA / nets, folder / "nets.py")
    shutil.copy(DATA / "driver.py", folder)
    return folder


def start(folder):
    return subprocess.Popen(
        [ensure(Spec("7.8.1")).python, folder / "driver.py"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env={**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
    )


def ask(driver, *request):
    print(*request, file=driver.stdin, flush=True)
    return float(driver.stdout.readline())


def compare_times(migrated, by_hand):
    print("model    width  by hand   ratio of minima  median ratio")
    for name, widths in WIDTHS.items():
        for width in widths:
            rounds = [
                [ask(side, "time", name, width) for side in (migrated, by_hand)]
                for _ in range(ROUNDS)
            ]
            ours, theirs = map(min, zip(*rounds))
            usual = statistics.median(first / second for first, second in rounds)
            print(
                f"{name:8} {width:5} {theirs * 1000:5.1f} ms  {ours / theirs:15.3f}  {usual:12.3f}"
            )


def compare_memory(migrated):
    print("\nPeak kB of a volatile evaluation over {} and {} batches".format(*BATCHES))
    for name in WIDTHS:
        print(f"{name:8}", *(f"{ask(migrated, 'memory', name, n) / 1000:6.0f}" for n in BATCHES))


def main():
    with tempfile.TemporaryDirectory() as scratch:
        old = project(Path(scratch, "migrated"), "nets_v1.py")
        migrate = [sys.executable, "-m", "chainercompat", "migrate", old]
        subprocess.run(migrate, check=True, stdout=subprocess.DEVNULL)
        port = project(Path(scratch, "port"), "nets_by_hand.py")
        with start(old) as migrated, start(port) as by_hand:
            compare_times(migrated, by_hand)
            compare_memory(migrated)


if __name__ == "__main__":
    main()
