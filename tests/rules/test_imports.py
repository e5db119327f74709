import json
import re
from pathlib import Path

import pytest

from chainercompat.migration import api
from support.migration import assert_rewrites, assert_same_numbers, assert_untouched, migrate
from support.oracle import run

SPELLINGS = {
    "main.py": """
import json
import numpy as np
from common import *
import chainer.links.connection.lstm
import chainer.functions.activation.lstm as cell
from chainer import functions as fn, links, flag
from chainer.functions import Linear as Dense, relu, vae
from chainer.functions.pooling import max_pooling_2d
from chainer.links.connection import lstm, peephole
from chainer.training.triggers.interval import IntervalTrigger

def squared(a, b):
    from chainer.functions.math import squared_difference
    return squared_difference.squared_difference(a, b)

np.random.seed(0)
x = chainer.Variable(np.random.randn(2, 4).astype('f'))
layers = [Dense(4, 2, wscale=4), fn.Linear(4, 2), links.linear.Linear(4, 2), lstm.LSTM(4, 2),
          chainer.links.connection.lstm.LSTM(4, 2), links.lstm.LSTM(4, 2), F.PReLU(), Affine(4, 2),
          peephole.StatefulPeepholeLSTM(4, 2), Linear(4, 2), relu, fn.basic_math.absolute]
ys = [layer(x) for layer in layers] + [
    cell.lstm(x[:, :1], x)[0], vae.gaussian_kl_divergence(x, x), squared(x, x * 2),
    max_pooling_2d.max_pooling_2d(x[None, None], 2), fn.vae.bernoulli_nll(x, x)]
print(json.dumps([[y.data.tolist() for y in ys], IntervalTrigger(2, 'epoch').period,
                  isinstance(layers[3], lstm.LSTMBase)]))
""",
    "common.py": """
import chainer.functions as F
from chainer.functions import *
from chainer.functions import Linear as Affine
""",
}


@pytest.mark.parametrize("options", [{}, {"target": 2}])
def test_every_spelling_runs(options):
    assert assert_same_numbers(SPELLINGS, **options).manual == []


@pytest.mark.parametrize(("target", "stack"), [(7, "today"), (2, "2.1")])
def test_every_name_of_v1_is_reached_or_reported(target, stack):
    table = json.loads(Path(api.__file__).with_name("chainer1.json").read_text())
    offered = (name for name in table["names"] if not re.search("caffe|theano", name))
    names = [name.rpartition(".") for name in offered]
    files = {
        f"part{start}.py": "".join(
            f"def f{i}():\n    from {module} import {name} as n{i}\n    return n{i}\n"
            for i, (module, _, name) in enumerate(names[start : start + 50], start)
        )
        for start in range(0, len(names), 50)
    }
    migrated = migrate(files, from_chainer=1, target=target)
    main = f"""
import importlib, json
failed = []
for i in range({len(names)}):
    try:
        getattr(importlib.import_module('part%d' % (i // 50 * 50)), 'f%d' % i)()
    except (ImportError, AttributeError, NameError):
        failed.append(i)
print(json.dumps(failed))
"""
    failed = ["".join(names[i]) for i in run(stack, {**migrated.files, "main.py": main})]
    reported = " ".join(each.message for each in migrated.findings if each.tier == "manual")
    short_names = [api.release(1).resolve(name).rpartition(".")[2] for name in failed]
    assert [name for name in short_names if f"{name}`" not in reported] == []


def test_later_code_gets_moves_and_findings():
    migrated = migrate(
        """
        import chainer
        from chainer.links.connection.lstm import LSTM
        from chainer.functions.connection.n_step_rnn import PointerArray
        try:
            from chainer.training.triggers import interval
        except ImportError:
            interval = None
        parts = LSTM(2, 2), PointerArray, interval
        """,
        from_chainer=2,
    )
    assert "from chainer.links import LSTM\n" in migrated.text
    assert "    from chainer.training.triggers import interval\n" in migrated.text
    assert migrated.manual == ["removed-names"]


@pytest.mark.parametrize(
    ("source", "rules"),
    [
        ("import config\nfrom chainer import *\nprint(config.size)", ["star-imports"]),
        ("from numpy import *\nfrom chainer.functions import *\nprod([2])", ["star-imports"]),
        ("from chainer import *\nimport config\nprint(config.size)", []),
        (
            "from chainer.functions.connection.linear import _as_mat as m\nm(m(1))",
            ["private-names"],
        ),
        ("import chainer\nstate = chainer.thread_local", ["removed-names"]),
    ],
)
def test_reported(source, rules):
    assert migrate(source + "\n", from_chainer=1).manual == rules


def test_an_alias_of_a_private_name_goes_unless_it_is_read():
    alias = (
        "from chainer.functions.connection import convolution_2d\n"
        "_accepts = convolution_2d._check_cudnn_acceptable_type\n"
    )
    assert assert_same_numbers(alias + "show(randn(1))").manual == []
    assert migrate(alias + "_accepts(1, 2)\n", from_chainer=1).manual == ["private-names"]
    files = {"layers.py": alias, "main.py": "from layers import _accepts\n"}
    assert migrate(files, from_chainer=1).manual == ["private-names"]


def test_cuda_helpers():
    assert_rewrites(
        """
        from chainer import cuda
        cuda.init(0)
        a = cuda.full((2,), 1.5, np.int32, stream=None), cuda.ones_like(b)
        """,
        """
        from chainer import cuda
        cuda.check_cuda_available()
        a = cuda.cupy.full((2,), 1.5, np.int32), cuda.cupy.ones_like(b)
        """,
    )


def test_cupy_names_keep_the_spelling_that_needs_no_gpu_to_import():
    assert_rewrites(
        """
        from chainer import cuda
        @cuda.cupy.util.memoize(for_each_device=True)
        def kernel(source):
            return cuda.cupy.cuda.compile_with_cache(source, flags).get_function('f')
        def scatter(xp, a):
            cuda.cupy.scatter_add(a, 0, 1), xp.scatter_add(a, 0, 1), a.scatter_add(0, 1)
        """,
        """
        from chainer import cuda
        @cuda.cupy.memoize(for_each_device=True)
        def kernel(source):
            return cuda.cupy.RawModule(code=source, options=flags).get_function('f')
        def scatter(xp, a):
            cuda.cupy.add.at(a, 0, 1), xp.add.at(a, 0, 1), a.scatter_add(0, 1)
        """,
    )


@pytest.mark.parametrize("release", [3, 7])
def test_cupys_names_are_mended_in_code_for_any_chainer(release):
    source = "import chainer, cupy\ncupy.util.memoize\n"
    assert migrate(source, from_chainer=release).text == source.replace(".util", "")
    guarded = "from chainer.backends import cuda\nif cuda.cudnn_enabled:\n    cudnn = cuda.cudnn\n"
    assert migrate(guarded, from_chainer=release).manual == []


def test_imports_of_cupy_modules_that_are_gone():
    assert_rewrites(
        """
        import cupy
        import cupy.core
        from cupy import cudnn, util
        from cupy.core import ElementwiseKernel
        parts = util.memoize, cupy.core.core.ndarray, ElementwiseKernel
        """,
        """
        import cupy
        from cupy import ElementwiseKernel
        parts = cupy.memoize, cupy.ndarray, ElementwiseKernel
        """,
    )


@pytest.mark.parametrize(
    ("code", "is_reported"),
    [
        ("from cupy import scatter_add\nscatter_add(a, 0, 1)", True),
        ("import cupy\ncupy.core.create_ufunc('f', ())", True),
        ("import cupy\ncupy.cuda.compile_with_cache(source, arch='sm_30')", True),
        ("handle = chainer.cuda.cudnn.get_handle()", True),
        ("if chainer.cuda.cudnn_enabled:\n    cudnn = chainer.cuda.cudnn", False),
        ("try:\n    import cupy.cudnn\nexcept ImportError:\n    fast = False", False),
    ],
)
def test_cupy_names_without_a_successor(code, is_reported):
    source = f"import chainer\n{code}\n"
    result = migrate(source)
    assert result.text == source
    assert result.manual == ["cuda-helpers"] * is_reported


def test_untouched():
    assert_untouched(
        """
        import chainer.cuda
        from chainer.cuda import cupy, cudnn_enabled
        from chainer.function import FunctionHook
        from chainer.functions.connection import convolution_2d
        parts = convolution_2d._pair, chainer.cuda.cupy.zeros, FunctionHook, cupy, cudnn_enabled
        """
    )


@pytest.mark.parametrize("target", [2, 7])
def test_the_private_log_softmax_keeps_its_axis(target):
    body = """
        from chainer.functions.activation import log_softmax
        x = randn(2, 3)
        show(log_softmax._log_softmax(x, False), log_softmax._log_softmax(x, use_cudnn=True))
    """
    assert assert_same_numbers(body, target=target).manual == []


def test_a_helper_is_found_through_a_module_that_only_imported_it():
    assert_same_numbers("""
        from chainer.links.connection.n_step_lstm import argsort_list_descent, permutate_list
        xs = [Variable(randn(n, 2)) for n in (1, 3, 2)]
        show([x.data for x in permutate_list(xs, argsort_list_descent(xs), inv=False)])
    """)
