"""What the repairs and a warm matrix cell add to starting Python. Run: python start_up.py"""

import re
import subprocess
import sys
import time

from chainercompat.environments import Spec, ensure

REPEATS = 9


def fastest(*command):
    def seconds():
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - start

    return min(seconds() for _ in range(REPEATS))


def hook_seconds(python):
    profile = subprocess.run([python, "-Ximporttime", "-c", ""], capture_output=True, text=True)
    return int(re.findall(r"(\d+) \| +_chainercompat_startup", profile.stderr)[0]) / 1e6


def main():
    bare = fastest(sys.executable, "-c", "")
    hook = min(hook_seconds(sys.executable) for _ in range(REPEATS))
    ensure(Spec("7"))
    cell = fastest(sys.executable, "-m", "chainercompat", "matrix", "--chainer=7", "python")
    for name, seconds in [("Python alone", bare), ("start-up hook", hook), ("warm cell", cell)]:
        print(f"{name:14}{seconds * 1000:8.2f} ms {seconds / bare:8.3f} x Python alone")


if __name__ == "__main__":
    main()
