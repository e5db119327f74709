import random

import pytest

from support.migration import (
    assert_rewrites,
    assert_same_numbers,
    assert_untouched,
    migrate,
    migrate_body,
)
from support.oracle import program

SHOW_WEIGHTS = """
named = [sorted(link.namedparams()) for link in links]
show([[(name, str(p.dtype), p.data) for name, p in pairs] for pairs in named], randn(1))
"""

# Each can be said in plain Chainer.
PLAIN = {
    "wscale": """
w, given = 3, randn(2, 3)
links = [
    L.Linear(3, 2, 0.25), L.Linear(3, 2, 1, 0), L.Linear(3, 2, w, 1, False, None),
    L.Linear(3, 2, wscale=2), L.Linear(3, 2, wscale=w + 1, initialW=given),
    L.Linear(3, 2, 7, initialW=1), L.Linear(3, 2, wscale=w, nobias=True),
    L.Convolution2D(1, 2, 2, 1, 0, w, 0.5, False, False, None, None, True),
    L.Deconvolution2D(1, 2, 2, 1, 0, 5, 1, False, (3, 3), False),
    L.DilatedConvolution2D(1, 2, 2, 1, 0, 2, w, 1),
    L.MLPConvolution2D(1, (2, 2), 2, 1, 0, w, F.tanh, False),
    L.Linear(*(3, 2), wscale=w),
]
""",
    "bias": """
def make(initial):
    return L.Linear(3, 2, bias=2, initial_bias=initial)
links = [make(None), make(3), L.Linear(3, 2, bias=1, initial_bias=None), L.Linear(3, 2, 1, 4)]
""",
    "subclasses": """
class Wide(L.Linear):
    def __init__(self, n, wscale=1):
        super(Wide, self).__init__(n, 2 * n, wscale=wscale, bias=1)
class Explicit(L.Linear):
    def __init__(self, n):
        L.Linear.__init__(self, n, n, 9)
class Bare(L.Convolution2D):
    pass
Dense = L.Linear
links = [Wide(2), Wide(2, 3), Explicit(2), Bare(1, 2, 2, wscale=5), Dense(2, 2, 3)]
""",
    "base-classes": """
from chainer.links.connection import gru, lstm
class Cell(lstm.LSTMBase):
    def __init__(self):
        super(Cell, self).__init__(3, 2)
class Gate(gru.GRUBase):
    def __init__(self):
        super(Gate, self).__init__(2, 3)
links = [Cell(), Gate()]
""",
    "nd": """
def make(bias):
    return [L.ConvolutionND(1, 2, 2, 2, initial_bias=bias),
            L.DeconvolutionND(1, 2, 2, 2, 1, 0, None, 0.5, bias, False)]
links = make(None) + make(1) + [
    L.ConvolutionND(1, 2, 2, 2), L.ConvolutionND(1, 2, 2, 2, 1, 0, 0.5, None, False, True),
    L.DeconvolutionND(1, 2, 2, 2), L.DeconvolutionND(1, 2, 2, 2, initial_bias=None)]
""",
    "recurrent": """
def gru(n_units, n_inputs=None):
    return L.GRU(n_units, n_inputs)
links = [
    L.LSTM(3, 2), L.LSTM(3, 2, bias_init=1), L.StatelessLSTM(3, 2, None, None, 1),
    L.StatelessLSTM(3, 2, None, None, 1, 2), L.GRU(2, 3), L.GRU(2, bias_init=1), gru(2), gru(2, 3),
    L.GRU(2, n_inputs=3), L.GRU(n_inputs=3, n_units=2), L.NStepLSTM(1, 2, 2, 0.5, False),
]
assert [isinstance(link, L.GRU) for link in links[3:5]] == [False, True]
""",
    "initializers": """
double = initializers.Normal(1, np.float64)
links = [L.Linear(3, 2, initialW=initializers.GlorotNormal()), L.EmbedID(3, 2, double),
         L.Deconvolution2D(1, 1, 2, initialW=double),
         L.Linear(3, 2, initial_bias=initializers.Constant([1, 2]))]
initializers.init_weight(links[0].W.data, initializers.Uniform(), 3)
chainer.init_weight(links[0].b.data, 2)
""",
    "batch-normalization-function": """
links = [L.Parameter(np.ones(2, np.float32))]
mean = links[0].W.data
F.batch_normalization(randn(4, 2), randn(2), randn(2), 1e-3, mean, mean, 0.5, False)
""",
}

SHIMMED = {
    "initializer-known-at-run-time": """
def make(initialW):
    return L.Deconvolution2D(1, 2, 2, wscale=4, bias=1, initialW=initialW)
links = [make(None), make(2), make(initializers.Uniform()), L.Deconvolution2D(1, 2, 2)]
links = [link for link in links if type(link) is L.Deconvolution2D]
""",
    "hidden-arguments": """
import functools
def make(*args, **kwargs):
    return L.Linear(*args, **kwargs)
class Conv(L.Convolution2D):
    def __init__(self, *args, **kwargs):
        super(Conv, self).__init__(*args, **kwargs)
scaled = functools.partial(L.Linear, wscale=4)
from_three = functools.partial(L.Linear, 3)
up = functools.partial(L.Deconvolution2D, use_cudnn=False)
links = [make(3, 2, 9), Conv(1, 2, 2, use_cudnn=False, bias=1), scaled(3, 2), from_three(2, 5),
         up(1, 2, 2), L.NStepGRU(1, 2, 2, 0, **{'use_cudnn': False})]
""",
    "classes-as-values": """
RECURRENT = (L.LSTM, L.StatefulGRU)
class Cell(L.GRU):
    pass
links = [kind(3, 2) for kind in (L.LSTM, L.GRU, Cell)]
links += [kind(1, 2, 2, wscale=3) for kind in [L.Convolution2D, L.Deconvolution2D]]
links += [getattr(L, name)(3, 2) for name in 'LSTM GRU Linear'.split()]
links += [eval('chainer.links.Linear')(3, 2, wscale=4), L.LSTM(3, 2)]
assert isinstance(links[-1], RECURRENT) and isinstance(links[0], L.LSTM)
""",
    "attributes": """
class Redrawn(L.Linear):
    def __init__(self):
        super(Redrawn, self).__init__(3, 2, wscale=4)
        self.W.data[...] = self.wscale
conv = L.ConvolutionND(1, 2, 2, 2)
links = [Redrawn(), L.Linear(3, 2, wscale=9), conv]
links[1].b.data[...] = links[1].wscale + conv.use_cudnn
""",
    "random-lstm-bias": """
def make(bias_init=None):
    return L.LSTM(3, 2, bias_init=bias_init)
links = [make(), make(1)]
""",
    "initializers": """
from chainer.initializers import init_weight
def own(array):
    fan_in, fan_out = chainer.initializer.get_fans(array.shape)
    array[...] = fan_out
def conv(**options):
    return L.Convolution2D(1, 2, 2, **options)
shared = initializers.GlorotUniform()
links = [L.Linear(3, 2, initialW=shared), conv(initialW=shared), conv(initialW=own),
         conv(initialW=initializers.GlorotNormal()), conv(initialW=initializers.Orthogonal()),
         conv(initialW=initializers._get_initializer(None, 3))]
init_weight(links[0].W.data, None, scale=2)
""",
}

RUNNING = {
    "batch-normalization": """
        class Norm(L.BatchNormalization):
            def __call__(self, x, test=False):
                return L.BatchNormalization.__call__(self, x, test) * 2
        norms = [L.BatchNormalization(2, 0.5, 1e-2), Norm(2, use_gamma=False)]
        x = Variable(randn(4, 2) * 0.1)
        ys = [norm(x, test=test) for test in (False, True) for norm in norms]
        ys.append(F.fixed_batch_normalization(x, randn(2), randn(2), randn(2), randn(2) ** 2, 0.5))
        F.sum(sum(ys)).backward()
        show([y.data for y in ys], x.grad, [norm.avg_var for norm in norms],
             [type(norm) is L.BatchNormalization for norm in norms], hasattr(norms[1], 'gamma'))
    """,
    "maxout": """
        show(L.Maxout(3, 2, 2, 5).linear.W.data, L.Maxout(3, 2, 2, 5, randn(4, 3)).linear.W.data)
    """,
    "lazy-subclass": """
        class Doubled(L.Convolution2D):
            def __init__(self, *args, **kwargs):
                super(Doubled, self).__init__(*args, **kwargs)
            def __call__(self, x):
                if self.has_uninitialized_params:
                    self._initialize_params(x.shape[1])
                return F.convolution_2d(x, self.W * 2, self.b, self.stride, 0, self.use_cudnn)
        show(Doubled(None, 2, 2, wscale=3)(Variable(randn(1, 2, 2, 2))).data)
    """,
    "layer-normalization": "show(L.LayerNormalization()(Variable(randn(2, 3) * 1e-4)).data)",
    "modes": """
        x, image = Variable(randn(2, 3)), Variable(randn(2, 2, 3, 3))
        lstm, block = L.StatefulZoneoutLSTM(3, 2), L.InceptionBN(2, 1, 1, 1, 1, 1, 'max', 1)
        out = [lstm(x).data, block(image).data, block(image, test=True).data]
        lstm.train = block.train = False
        show(out, lstm(x).data, block(image).data)
    """,
    "bidirectional": """
        rnn, xs = L.NStepBiGRU(2, 3, 2, 0.5, False), [Variable(randn(n, 3)) for n in (3, 2)]
        show(rnn(None, xs)[0].data, rnn(None, xs, train=False)[0].data)
    """,
}


@pytest.mark.parametrize("target", [2, 7])
@pytest.mark.parametrize("name", PLAIN)
def test_plain_chainer_gives_the_same_weights(name, target):
    migrated = assert_same_numbers(PLAIN[name] + SHOW_WEIGHTS, target=target)
    assert "chainercompat" not in migrated.text
    assert not migrated.manual


@pytest.mark.parametrize("target", [2, 7])
@pytest.mark.parametrize(
    "body",
    [*(b + SHOW_WEIGHTS for b in SHIMMED.values()), *RUNNING.values()],
    ids=[*SHIMMED, *RUNNING],
)
def test_shims_keep_the_numbers(body, target):
    expected = ["orthogonal"] if "Orthogonal" in body else []
    assert sorted(set(assert_same_numbers(body, target=target).manual)) == expected


@pytest.mark.parametrize("body", [*SHIMMED.values(), *RUNNING.values()], ids=[*SHIMMED, *RUNNING])
def test_plain_reports_what_it_cannot_keep(body):
    migrated = migrate_body(body, plain=True)
    assert migrated.manual
    assert "v1." not in migrated.text.replace("v1. ", "")


def test_a_subclass_is_swapped_for_a_call_in_another_file():
    files = {
        "layers.py": "import chainer.links as L\n\nclass Dense(L.Linear):\n    pass\n",
        "main.py": program(
            "from layers import Dense\nlinks = [Dense(3, 2, **{'wscale': 4})]" + SHOW_WEIGHTS
        ),
    }
    assert "class Dense(v1.Linear)" in assert_same_numbers(files).files["layers.py"]


def test_random_constructor_calls():
    rng = random.Random(0)
    choices = {
        "wscale": ["1", "0.25", "w"],
        "bias": ["0", "0.5"],
        "nobias": ["False", "True"],
        "outsize": ["None"],
        "use_cudnn": ["True", "False"],
        "initialW": ["None", "0.5", "rng.choice([None, 2])"],
        "initial_bias": ["None", "2", "maybe"],
    }
    heads = {
        "L.Linear(3, 2": ("outsize", "use_cudnn"),
        "L.Convolution2D(1, 2, 2, 1, 0": ("outsize",),
        "L.Deconvolution2D(1, 2, 2, 1, 0": (),
        "L.DilatedConvolution2D(1, 2, 2, 1, 0, 1": ("outsize",),
    }
    lines = ["import random", "rng = random.Random(0)", "w, maybe, links = 3, {}.get(0), []"]
    for head in list(heads) * 25:
        given = [(name, rng.choice(choices[name])) for name in choices if name not in heads[head]]
        count = rng.randint(0, len(given))
        named = rng.sample(given[count:], rng.randint(0, len(given) - count))
        arguments = [value for _, value in given[:count]] + ["=".join(pair) for pair in named]
        lines.append(f"links.append({', '.join([head, *arguments])}))")
    assert_same_numbers("\n".join(lines) + SHOW_WEIGHTS)


@pytest.mark.parametrize(
    ("before", "after", "target"),
    [
        ("wscale=1", "", 7),
        ("wscale=0.01", "initialW=initializers.LeCunNormal(0.1)", 7),
        ("4, 0, True", "initialW=initializers.LeCunNormal(2), nobias=True", 7),
        ("wscale=2", "initialW=initializers.HeNormal()", 7),
        ("wscale=w", "initialW=initializers.LeCunNormal(np.sqrt(w))", 7),
        ("wscale=math.e", "initialW=initializers.LeCunNormal(math.sqrt(math.e))", 7),
        ("wscale=0.5", "initialW=initializers.HeNormal(0.5)", 2),
        ("wscale=a + b", "initialW=initializers.HeNormal(np.sqrt((a + b) / 2.0))", 2),
        ("wscale=4, initialW=np.ones(3)", "initialW=np.ones(3) * 2", 7),
    ],
)
def test_wscale_reads_well(before, after, target):
    def source(options):
        return f"import math\nL.Linear({', '.join(filter(None, ['3, 4', options]))})\n"

    assert_rewrites(source(before), source(after), target=target)


@pytest.mark.parametrize(
    "body",
    [
        "L.Linear(3, 4, nobias=True, initialW=initializers.GlorotUniform())",
        "w = initializers.GlorotNormal()\nL.Linear(3, 4, initialW=w)\nL.EmbedID(3, 4, w)",
        "sizes = (3, 4)\nL.Linear(*sizes, **{'nobias': True})",
        "class Dense(L.Linear):\n    pass\nDense(3, 4)",
        "kind = L.Linear\nkind(3, 4)",
        "isinstance(link, (L.BatchNormalization, L.LSTM))",
        "L.BatchNormalization(3, initial_avg_var=1)",
        "L.LSTM(3, 4, forget_bias_init=1)",
        "L.StatefulGRU(3, 4)",
        "L.DeconvolutionND(1, 2, 2, 2)",
        "L.NStepBiLSTM(1, 3, 4, 0.5)",
        "L.StatefulZoneoutLSTM(3, 4)",
        "fan_in, _ = chainer.initializer.get_fans(shape)",
        "def own(wscale, bias):\n    pass\nown(wscale=2, bias=1)",
        "fc = L.Linear(3, 4)\nfc.wscale = 2\nprint(fc.wscale)",
        "L.Linear(3, 4, initialW=initializers.Normal(dtype=np.float64))",
    ],
)
def test_what_is_not_at_risk_is_left_alone(body):
    assert_untouched(body + "\n")


def test_a_square_gru_names_its_size_twice():
    assert_rewrites("L.GRU(n, n), L.GRU(n)\n", "L.StatelessGRU(n, n), L.StatelessGRU(n, n)\n")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("np.random.seed(1)\nu, _, v = np.linalg.svd(np.random.randn(4, 6))", ["orthogonal"]),
        ("np.random.seed(1)\na = rng.normal(0, 1, (4, 6))\nu = np.linalg.svd(a)", ["orthogonal"]),
        ("np.random.seed(1)\ns = np.linalg.svd(np.random.randn(4, 6), compute_uv=False)", []),
        ("np.random.seed(1)\nu, s, _ = np.linalg.svd(covariance)", []),
        ("u, _, v = np.linalg.svd(np.random.randn(4, 6))", []),
    ],
)
def test_a_seeded_orthogonal_matrix_of_the_projects_own_is_reported(body, expected):
    assert migrate(f"import chainer\nimport numpy as np\n{body}\n").manual == expected


def test_code_for_chainer_7_keeps_its_own_defaults():
    body = "L.LSTM(3, 4), L.GRU(3, 4), L.BatchNormalization(3), initializers.Orthogonal()\n"
    assert_untouched(body, from_chainer=7)


def test_plain_starts_the_running_variance_at_zero():
    migrated = assert_same_numbers("show(L.BatchNormalization(2).avg_var)", plain=True)
    assert migrated.manual == ["batch-normalization"]


def test_plain_scales_the_weights_unless_an_initializer_is_given():
    body = "links = [L.Linear(3, 2, wscale=9, initialW=each) for each in [eval('None')]]"
    assert assert_same_numbers(body + SHOW_WEIGHTS, plain=True).manual == ["wscale"]
