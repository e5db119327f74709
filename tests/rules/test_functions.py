import pytest

from chainercompat.migration import api
from support.migration import (
    assert_rewrites,
    assert_same_numbers,
    assert_untouched,
    migrate_body,
)
from support.oracle import program, run

GRADIENTS = """
def gradient(function, array):
    x = Variable(np.array(array, 'f'))
    y = function(x)
    y.grad = np.ones_like(y.data)
    y.backward()
    return x.grad

"""

PROGRAMS = {
    "split-axis": """
        x = Variable(randn(2, 4))
        show([isinstance(F.split_axis(x, cuts, 1), Variable) for cuts in (1, 2, [], [1])],
             F.split_axis(x, 1, axis=0)[0].data, F.split_axis(x, 1, 0, True)[0].data)
    """,
    "matmul": """
        m, u, v = Variable(randn(2, 3)), Variable(randn(3)), Variable(randn(3))
        product = F.matmul
        show(F.matmul(u, v, transb=True).data, product(m, u).data, (m @ u).data,
             (m.data @ u).data, m.data @ u.data, F.MatMul(True)(u, v).data)
    """,
    "gradients-at-a-point": GRADIENTS
    + """
functions = [F.leaky_relu, F.elu, F.floor, F.ceil, F.normalize, F.LeakyReLU(0.3),
             lambda x: F.elu(x, 0.5), lambda x: F.clip(x, -1.0, 1.0), lambda x: F.ELU(2.0)(x)]
show([gradient(f, [[0, 1, -1], [1e-3, 0, 2e-3]]) for f in functions])
""",
    "sequences": """
        xs = [Variable(randn(2, 2)) for _ in range(2)]
        show(F.concat(x * 2 for x in xs).data, F.stack(map(F.relu, xs), 1).data,
             F.hstack(xs[0]).data, F.concat((x for x in xs), axis=0).data,
             F.vstack(dict(enumerate(xs)).values()).data, F.concat(reversed(xs)).data)
    """,
    "pyramid": """
        x, pooling = Variable(randn(1, 2, 4, 4)), F.MaxPooling2D
        show(F.spatial_pyramid_pooling_2d(x, 2, F.MaxPooling2D, False).data,
             F.spatial_pyramid_pooling_2d(x, 2, pooling_class=F.MaxPooling2D).data)
    """,
    "classes": GRADIENTS
    + """
from chainer.functions import ReLU
from chainer.functions.connection import linear
from chainer.functions.pooling import pooling_2d

class Guided(ReLU):
    def backward_cpu(self, x, gy):
        return gy[0] * (x[0] > 0) * 3,

class Doubled(linear.LinearFunction):
    def forward(self, inputs):
        return super(Doubled, self).forward((inputs[0], inputs[1] * 2))

class Corner(pooling_2d.Pooling2D):
    def __init__(self, ksize):
        super(Corner, self).__init__(ksize, None, 0, True, False)

    def forward_cpu(self, x):
        return x[0][:, :, ::self.sy, ::self.sx],

image, t = Variable(randn(1, 2, 4, 4)), Variable(np.array([1, -1], 'i'))
pool = F.MaxPooling2D(2, use_cudnn=False)
h = pool(image)
layers = [F.Tanh(), F.AveragePooling2D(2, 1), F.Reshape((2, 1))]
for layer in layers:
    h = layer(h)
show(pool.indexes, h.data, gradient(Guided(), [1, -1]), Doubled()(h, h).data,
     Corner(2)(image).data, F.SoftmaxCrossEntropy(False)(F.Concat()(h, h * 2), t).data,
     F.Softmax(False, 0)(h).data, F.SplitAxis(1, 0)(h).data, F.Dropout(0.5)(image).data)
""",
    "folds": """
        folds = chainer.datasets.get_cross_validation_datasets_random(range(4), n_fold=2, seed=1)
        show([list(train) for train, _ in folds])
    """,
    "own-functions": """
        from chainer.utils import type_check as tc

        def rank_of(kind):
            return kind.ndim.eval()

        class Scale(chainer.Function):
            def __init__(self, factor):
                self.node = self.rank = factor

            def check_type_forward(self, in_types):
                x, = in_types
                count = tc.Variable(np.prod, 'prod')(x.shape)
                tc.expect(count == tc.Variable(6, 'six'), x.ndim == rank_of(x))
                assert count.eval() == 6

            def forward(self, inputs):
                self.inputs = self.outputs = inputs
                return self.inputs[0] * self.rank,

            def backward(self, inputs, grads):
                return grads[0] * self.node + self.inputs[0].data,

        x = Variable(randn(2, 3))
        F.sum(Scale(3)(x)).backward()
        chainer.Function.type_check_enable = False
        show(x.grad, Scale(2)(randn(4)).data)
    """,
    "bidirectional": """
        ws = [[Variable(randn(2, 4 if i > 1 and not j else 2)) for j in (0, 1)] for i in range(4)]
        bs, h = [[Variable(randn(2))] * 2] * 4, Variable(randn(4, 1, 2))
        xs, out = [Variable(randn(1, 2)) for _ in range(3)], []
        for train in (True, False):
            hy, ys = F.n_step_birnn(2, 0.5, h, ws, bs, xs, train, False, 'relu')
            out.append(hy.data)
        show(out, F.n_step_birnn(2, 0.5, h, ws, bs, xs)[0].data)
    """,
}


@pytest.mark.parametrize("target", [2, 7])
@pytest.mark.parametrize("name", PROGRAMS)
def test_same_numbers(name, target):
    assert assert_same_numbers(PROGRAMS[name], target=target).manual == []


def test_kept_objects_that_a_plain_function_cannot_replace():
    body = """
        class Net(object):
            activation = F.ReLU()

        x, noise = Variable(randn(2, 2)), F.Gaussian()
        show(Net().activation(x).data, noise(x, x).data, noise(x, x).data)
    """
    assert assert_same_numbers(body).text.count("v1.functions.") == 2


def test_function_objects_become_plain_functions():
    body = """
        x = Variable(randn(1, 1, 4, 4))
        for layer in [F.ReLU(), F.MaxPooling2D(3, 2, use_cudnn=False)]:
            x = layer(x)
        show(F.Sum(axis=0)(x).data)
    """
    migrated = assert_same_numbers(body, plain=True)
    assert "[F.relu, functools.partial(F.max_pooling_2d, ksize=3, stride=2)]" in migrated.text
    assert "F.sum(x, axis=0)" in migrated.text


@pytest.mark.parametrize(("major", "reference"), [(1, "1.24"), (2, "2.1")])
def test_a_weight_normalized_convolution_of_any_rank_keeps_its_numbers(major, reference):
    body = """
        from chainer.functions.connection import convolution_nd, deconvolution_nd

        class Scaled(object):
            def check_type_forward(self, in_types):
                pass

            def forward(self, inputs):
                x, V, g = inputs
                return super(Scaled, self).forward((x, V * g))

            def backward(self, inputs, gys):
                x, V, g = inputs
                gx, gW = super(Scaled, self).backward((x, V * g), gys)
                return gx, gW * g, gW * V

        class Down(Scaled, convolution_nd.ConvolutionND):
            pass

        class Up(Scaled, deconvolution_nd.DeconvolutionND):
            pass

        x, V, g = Variable(randn(2, 3, 8)), Variable(randn(3, 3, 3)), Variable(randn(3, 3, 3))
        down, up = Down(1, 2, 1, cover_all=True), Up(1, 2, outsize=(12,))
        y = up(down(x, V, g), V, g)
        F.sum(y * y).backward()
        show(y.data, x.grad, V.grad, g.grad, down.stride, down.pad, up.outs)
    """
    assert not assert_same_numbers(body, reference, from_chainer=major).manual


def test_every_class_that_a_rule_names_exists_at_run_time():
    public = api.release(1).subclasses("chainer.Function")
    migrated = migrate_body("".join(f"{name}\n" for name in public), select="function-classes")
    named = [line.rpartition(".")[2] for line in migrated.text.split() if line.startswith("v1.")]
    listed = run("today", program("from chainercompat import v1; show(*v1.functions.__all__)"))
    assert sorted(named) == sorted(listed)


def test_code_for_chainer_7_gets_the_function_and_no_shim():
    assert_rewrites(
        "y = F.leaky_relu(F.LeakyReLU(0.1)(x))\n",
        "y = F.leaky_relu(F.leaky_relu(x, slope=0.1))\n",
        from_chainer=7,
    )
    assert migrate_body("pool = F.MaxPooling2D(2)\n", from_chainer=7).manual == ["removed-names"]


@pytest.mark.parametrize(
    "body",
    [
        "a, b = F.split_axis(x, n, 1)",
        "parts = F.split_axis(x, 3, 1), F.split_axis(x, [n], 1)",
        "layer = L.Linear(2, 2)\ny = F.matmul(F.tanh(layer(x)), layer.W)",
        "y = F.elu(x), F.elu(x, 1.0), F.floor(x)",
        "y = F.concat([x, x]), F.concat(F.split_axis(x, 2, 1))",
        "y = session.graph.eval(), randn(2, 2) @ randn(2)",
        "class Net(object):\n    def __init__(self):\n        self.inputs = []",
    ],
)
def test_untouched(body):
    assert_untouched(body + "\n")


def test_running_saved_weights_forward_needs_no_gradient_shim():
    body = "serializers.load_npz('model', model)\ny = F.leaky_relu(model(x))\n"
    assert_untouched(body, select="point-gradients")


@pytest.mark.parametrize("activation", ["F.leaky_relu({})", "F.elu({}, 0.5)"])
@pytest.mark.parametrize(
    ("options", "normalized"),
    [
        pytest.param("", "bn(conv(randn(1, 1, 2, 2)))", id="one value a channel"),
        pytest.param("", "bn(conv(np.zeros((3, 1, 4, 4), 'f')))", id="a blank batch"),
        pytest.param("", "bn(conv(np.eye(4, dtype='f')[None, None]), test=True)", id="frozen"),
        pytest.param("initial_gamma=0", "bn(conv(randn(3, 1, 4, 4)))", id="gamma starts at 0"),
    ],
)
def test_batch_normalization_can_give_an_exact_zero(activation, options, normalized):
    assert_same_numbers(f"""
        conv, bn = L.Convolution2D(1, 2, 2), L.BatchNormalization(2, {options})
        bn.zerograds()
        F.sum({activation.format(normalized)}).backward()
        show(bn.beta.grad)
    """)


def test_the_usual_elu_after_batch_normalization_needs_no_shim():
    assert_untouched("y = F.elu(L.BatchNormalization(2)(x))\n", select="point-gradients")


@pytest.mark.parametrize(
    ("body", "rule", "options"),
    [
        ("y = F.leaky_relu(x)", "point-gradients", {"plain": True}),
        ("y = F.Clip(0.0, 1.0)(x)", "function-classes", {"plain": True}),
        ("y = F.split_axis(*args)", "split-axis", {}),
        ("f = F.Zoneout(0.5)", "removed-names", {}),
        ("found = isinstance(y.creator, F.ReLU)", "function-hooks", {}),
        ("class Own(chainer.Function):\n    type_check_enable = False", "type-checks", {}),
    ],
)
def test_reported(body, rule, options):
    assert migrate_body(body + "\n", **options).manual == [rule]


def test_a_type_check_switch_of_the_projects_own_is_not_reported():
    assert_untouched("""
        class Layer:
            type_check_enable = True

        Layer.type_check_enable = False
        Layer().type_check_enable = False
    """)
