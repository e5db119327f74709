"""Runs programs in forks of one process, so that Chainer is imported once. Python 2 and 3."""

import json
import os
import runpy
import signal
import sys
import traceback

import chainer  # noqa: F401

TIME_LIMIT = 120


def execute(script, log):
    signal.alarm(TIME_LIMIT)
    for descriptor, suffix in ((1, ".out"), (2, ".err")):
        os.dup2(os.open(log + suffix, os.O_WRONLY | os.O_CREAT), descriptor)
    os.chdir(os.path.dirname(script))
    sys.path[0] = os.getcwd()
    sys.argv = [script]
    status = 0
    try:
        runpy.run_path(script, run_name="__main__")
    except BaseException:
        traceback.print_exc()
        status = 1
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


for request in iter(sys.stdin.readline, ""):
    child = os.fork()
    if child == 0:
        execute(*map(str, json.loads(request)))
    print(os.waitpid(child, 0)[1])
    sys.stdout.flush()
