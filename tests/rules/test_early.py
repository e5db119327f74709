"""Most of these programs fail on 1.24 too, so each is compared with its 1.24 spelling."""

import pytest

from support.command import chainercompat
from support.migration import assert_rewrites, assert_untouched, migrate, migrate_body
from support.oracle import assert_close, program, run


def test_parameters_as_before_1_5():
    early = """
        model = chainer.FunctionSet(a=F.Linear(3, 2), squash=F.Sigmoid())
        opt = optimizers.SGD()
        opt.setup((model.parameters, model.gradients))
        opt.zero_grads()
        F.sum(model.squash(model.a(Variable(randn(2, 3))))).backward()
        opt.update()
        show(model.a.gW, model.parameters)
    """
    on_1_24 = (
        early.replace(", squash=F.Sigmoid()", "")
        .replace("model.squash", "F.sigmoid")
        .replace("(model.parameters, model.gradients)", "model")
        .replace("gW", "W.grad")
    )
    assert_close(run("today", migrate(program(early)).files), run("1.24", program(on_1_24)))


def test_flat_modules_and_pycuda_names():
    early = program("""
        from chainer import cuda
        from chainer.functions import basic_math
        from chainer.functions.relu import relu
        from chainer.functions import tanh
        x = Variable(np.array([-1, 2], 'f'))
        with cuda.using_device(x.data):
            show(basic_math.neg(relu(x)).data, tanh(x * 0).data, isinstance(x.data, cuda.GPUArray))
    """)
    assert run("today", migrate(early, from_chainer=1).files) == [[0, -2], [0, 0], False]


@pytest.mark.parametrize(
    ("body", "rule"),
    [
        ("optimizers.Adam(lam=0.9)", "early-parameters"),
        ("optimizers.SGD().setup(([W], [gW]))", "early-parameters"),
        ("class Own(chainer.Function):\n    parameter_names = ('W',)", "early-parameters"),
        ("W, gW = chainer.FunctionSet().collect_parameters()", "function-set"),
        ("chainer.cuda.shutdown()", "early-names"),
        ("class Own(chainer.Function): pass\nf = Own()\ny = f(f(x))", "reused-function"),
        ("F.Linear(3, 2, wscale=0.5)\nF.Linear(2, 2, wscale=2)", "early-defaults"),
    ],
)
def test_reported(body, rule):
    assert migrate_body(body + "\n").manual == [rule]


@pytest.mark.parametrize(
    "body",
    [
        "L.Linear(3, 2, wscale=0.5)",
        "F.Linear(3, 2, wscale=0.5).cleargrads()",
        "class Own(chainer.Function): pass\nf = Own()\nfor x in xs:\n    f(x).backward()",
    ],
)
def test_later_code_is_not_reported(body):
    assert migrate_body(body + "\n").manual == []


def test_a_pair_of_tuples_becomes_the_link():
    assert_rewrites(
        "optimizers.SGD().setup((model.parameters, model.gradients))\n",
        "optimizers.SGD().setup(model)\n",
    )


def test_weights_that_are_used_as_arrays():
    early = """
        class Reader(object):
            def fill(self, rows, number):
                for row in rows:
                    row[0] = number

        def text(vector):
            return ["%.3f" % x for x in vector]

        layer = F.Linear(3, 2)
        Reader().fill(layer.W, 2)
        layer.b[1] = 3
        show(layer.W.tolist(), text(layer.b))
    """
    on_1_24 = early.replace("layer.W", "layer.W.data").replace("layer.b", "layer.b.data")
    assert_close(run("today", migrate(program(early)).files), run("1.24", program(on_1_24)))


def test_weights_that_are_used_as_variables_stay():
    body = """
        def size(x):
            return (x.data if isinstance(x, Variable) else x.copy()).sum()

        layer = L.Linear(3, 2)
        show(size(layer.W), F.sum(layer.W[0] * 2), layer.W.shape, "%s" % layer.b)
    """
    assert_untouched(body, select="weights-as-arrays")


@pytest.mark.parametrize(
    "calls",
    [
        "if b is None:\n        y = f(x)\n    else:\n        y = f(x, b)",
        "if b is None:\n        return f(x)\n    return f(x, b)",
    ],
)
def test_a_function_object_that_either_branch_applies_is_not_reused(calls):
    body = f"class Own(chainer.Function): pass\ndef g(x, b):\n    f = Own()\n    {calls}\n"
    assert migrate_body(body).manual == []


def test_code_that_reads_the_shape_of_a_variable_is_not_early():
    early = "import chainer\nchainer.FunctionSet(a=chainer.links.Linear(2, 2, wscale=2))\n"
    assert migrate(early).manual == ["early-defaults"]
    assert migrate(f"{early}chainer.Variable(x).shape\n").manual == []


@pytest.mark.parametrize(
    ("name", "text", "is_early"),
    [
        ("README.md", "- Chainer 1.10.0+", False),
        ("README.md", "Needs [Chainer](http://chainer.org) >= v1.12", False),
        ("requirements.txt", "chainer>=1.9,<2", False),
        ("README.md", "Chainer 1.5 or later; last run with Chainer 1.17", True),
        ("README.md", "Chainer, and numpy 1.10", True),
        ("requirements.txt", "chainer<=1.24", True),
    ],
)
def test_the_release_that_a_project_asks_for_outranks_its_habits(tmp_path, name, text, is_early):
    (tmp_path / "setup.py").touch()
    (tmp_path / name).write_text(text)
    (tmp_path / "net.py").write_text("import chainer\nchainer.functions.Linear(2, 2, wscale=2)\n")
    report = chainercompat("migrate", "--check", tmp_path).stdout
    assert "wscale" in report
    assert ("early-defaults" in report) == is_early
