"""`chainercompat run`, on today's stack."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from support.command import chainercompat, contents
from support.oracle import assert_close, program, python_of, write_files

CASES = Path(__file__).parents[1] / "cases"


@pytest.fixture
def run(tmp_path):
    def call(files, *arguments):
        write_files(tmp_path / "src", files)
        variables = {**os.environ, "CHAINERCOMPAT_CACHE_DIR": str(tmp_path / "cache")}
        options = {"python": python_of("today"), "cwd": tmp_path / "src", "env": variables}
        return chainercompat("run", *arguments, **options)

    return call


@pytest.mark.parametrize("name", ["module-named-async", "py2-package-and-cpickle"])
def test_case(run, name):
    case = CASES / name
    files = {path.relative_to(case): path.read_bytes() for path in case.rglob("*.py")}
    done = run(files, "main.py")
    assert done.returncode == 0, done.stderr
    assert_close(json.loads(done.stdout), json.loads((case / "expected.json").read_text()))


@pytest.mark.parametrize("how", [["app/main.py"], ["-m", "app.main"]])
def test_the_program_sees_what_it_would_under_python(run, tmp_path, how):
    main = """\
import pickle, sys
class Thing: pass
print(sys.argv, __file__, __name__, sys.path[0], sorted(globals()), pickle.dumps(Thing()))
print([name for name in sys.modules if name.startswith(('libcst', 'chainercompat.migration'))])
sys.exit(3)
"""
    arguments = [*how, "--cpu", "-m", "--", "a b"]
    done = run({"app/main.py": main, "app/__init__.py": ""}, *arguments)
    command = [python_of("today"), "-B", *arguments]
    plain = subprocess.run(command, cwd=tmp_path / "src", capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (3, plain.stdout, "")


def test_workers_and_subprocesses_run_python_2_too(run, tmp_path):
    files = {
        "main.py": """\
import multiprocessing, subprocess, sys
import helper
def half(n):
    return helper.half(n)
if __name__ == '__main__':
    for method in ('fork', 'spawn'):
        pool = multiprocessing.get_context(method).Pool(1)
        print pool.map(half, [7])
        pool.close()
        pool.join()
    sys.stdout.flush()
    subprocess.check_call([sys.executable, 'helper.py'])
""",
        "helper.py": "def half(n):\n    return n / 2\nif __name__ == '__main__': print half(9)\n",
    }
    write_files(tmp_path / "src", files)
    before = contents(tmp_path / "src")
    done = run({}, "main.py")
    assert (done.stdout, done.stderr) == ("[3]\n[3]\n4\n", "")
    assert contents(tmp_path / "src") == before


def test_traceback_shows_the_users_lines(run, tmp_path):
    main = "print 'start'\ndef fail(n):\n    raise ValueError, reduce(max, [n / 2])\nfail(7)\n"
    done = run(main, "main.py")
    path = tmp_path / "src" / "main.py"
    assert done.returncode == 1
    assert [line for line in done.stderr.splitlines() if line.strip(" ~^")] == [
        "Traceback (most recent call last):",
        f'  File "{path}", line 4, in <module>',
        "    fail(7)",
        f'  File "{path}", line 3, in fail',
        "    raise ValueError, reduce(max, [n / 2])",
        "ValueError: 3",
    ]


def test_cache_is_reused_until_a_file_changes_and_findings_show_once(run, tmp_path):
    main = "print 1\n# TODO(chainercompat): volatile: check this\n"
    first = run(main, "main.py")
    assert "main.py:2:1: volatile: check this" in first.stderr
    stamps = {path: path.stat().st_ino for path in (tmp_path / "cache/run").iterdir()}
    second = run({}, "main.py")
    assert (second.stdout, second.stderr) == ("1\n", "")
    assert {path: path.stat().st_ino for path in stamps} == stamps
    third = run(main.replace("1", "2"), "main.py")
    assert (third.stdout, third.stderr) == ("2\n", "")


def test_cpu(run):
    main = program("""
        import cupy
        from chainer import cuda
        cuda.check_cuda_available()
        cuda.get_device_from_id(1).use()
        data = [(cuda.to_gpu(randn(2)), np.int32(1))] * 2
        optimizer = optimizers.SGD()
        optimizer.setup(L.Classifier(L.Linear(2, 2)).to_gpu(1))
        training.StandardUpdater(iterators.SerialIterator(data, 2), optimizer, device=1).update()
        with cuda.Device(1):
            show(optimizer.t, cupy.asnumpy(cuda.cupy.ones(2)).sum().get())
        kernel = cuda.elementwise('T x', 'T y', 'y = x', 'same')
        kernel(cupy.ones(1))
    """)
    done = run(main, "--cpu", "main.py")
    assert done.stdout == "[1, 2.0]\n", done.stderr
    assert "launches a CUDA kernel of its own" in done.stderr


def test_cpu_reduces_over_any_sequence_of_axes(run):
    main = program("""
        x = np.ones((2, 3, 4))
        xp = chainer.cuda.get_array_module(x)
        show(xp.sum(x, axis=range(1, 3)), xp.max(x, [0, 2], keepdims=True).shape, xp.sum(x))
    """)
    done = run(main, "--cpu", "main.py")
    assert done.stdout == "[[12.0, 12.0], [1, 3, 1], 24.0]\n", done.stderr


def test_cpu_has_cupys_draws_and_members(run):
    main = program("""
        import cupy, pickle
        xp = L.Linear(1, 1).to_gpu().xp
        draws = [
            cupy.random.gumbel(size=2, dtype='f'),
            cupy.random.standard_normal(2, 'f'),
            xp.random.beta(1, 2, 2, 'f'),
            xp.random.rand(2, dtype='f'),
            pickle.loads(pickle.dumps(np.random.binomial))(3, 0.5, 2),
        ]
        assert len(iterators.ShuffleOrderSampler()(np.arange(3), 0)) == 3
        x = draws[0]
        with x.device:
            x.set(np.ones(2, 'f'))
        show([each.dtype.kind + str(each.itemsize) for each in draws], x.device.id, x)
        show(type(np.random.rand()).__name__, np.empty(1, device=x.device).size)
    """)
    done = run(main, "--cpu", "main.py")
    wanted = '[["f4", "f4", "f4", "f4", "i8"], -1, [1.0, 1.0]]\n["float", 1]\n'
    assert done.stdout == wanted, done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"), [([], "name a script"), (["absent.py"], "absent.py: no such file")]
)
def test_bad_input(run, arguments, message):
    done = run("", *arguments)
    assert done.returncode == 2
    assert message in done.stderr
