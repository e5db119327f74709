"""Each program runs with 1.24's own names, then with the shims in their place."""

import functools
import textwrap

import pytest

from support.oracle import assert_close, program, run

SETTING = """
import copy, functools, pickle, types

if chainer.__version__.startswith("1."):
    from chainer.functions import connection as c, normalization, pooling
    deep = [c.linear, c.convolution_2d, c.deconvolution_2d, c.dilated_convolution_2d, c.embed_id,
            normalization.batch_normalization, pooling.pooling_2d, F]
    v1 = types.SimpleNamespace(
        **{**vars(F), **vars(chainer), **vars(chainer.flag), "functions": types.SimpleNamespace(
            **{name: value for module in deep for name, value in vars(module).items()})},
        call=lambda callee, /, *args, **kwargs: callee(*args, **kwargs),
        volatile_of=lambda x: x.volatile, set_volatile=lambda x, f: setattr(x, "volatile", f),
        len_of=len, str_of=str, backward=Variable.backward, hash_variables_by_identity=lambda: None,
    )
else:
    from chainercompat import v1


def state(y):
    return [repr(y.volatile), y.creator is None]


def with_gradients(function, *arrays):
    xs = [Variable(x.copy()) for x in arrays]
    ys = function(*xs)
    ys = ys if isinstance(ys, tuple) else (ys,)
    if ys[0].dtype.kind == "f":
        sum(F.sum(y * np.asarray(np.random.randn(*y.shape), y.dtype)) for y in ys).backward()
    return [[y.data, str(y.dtype)] for y in ys], [x.grad for x in xs if x.dtype.kind == "f"]

"""

PROGRAMS = {
    "flags": """
        flags, spellings = [v1.ON, v1.OFF, v1.AUTO], ['on', 'OFF', 'auto', True, False, None, 1]
        show([[flag == s, s != flag, v1.Flag(s) is flag] for flag in flags for s in spellings],
             [str(pickle.loads(pickle.dumps(flags))), bool(v1.ON), bool(v1.OFF), {True: 1}[v1.ON]],
             [str(v1.aggregate_flags([flag, v1.AUTO])) for flag in flags])
    """,
    "volatile-propagation": """
        class Twice(chainer.Function):
            def forward(self, inputs):
                return inputs[0] * 2, inputs[0]

        out, data = [], randn(2, 3)
        layers = [L.Linear(3, 3), lambda x: L.LSTM(3, 3)(x), lambda x: Twice()(x)[1], v1.floor,
                  lambda x: v1.call(L.BatchNormalization(3), x, test=True), F.identity]
        for mode in (v1.no_backprop_mode, v1.force_backprop_mode):
            inputs = [data, Variable(data), *(v1.Variable(data, f) for f in ('on', 'off', 'auto'))]
            with v1.no_backprop_mode(), mode():
                out += [state(layer(x)) for layer in layers for x in inputs]
        show(out, state(layers[0].W), state(layers[0](data)))
    """,
    "volatile-on-a-variable-made-earlier": """
        layer = L.Linear(3, 2)
        h = layer(Variable(randn(2, 3)))
        before = repr(v1.volatile_of(h)), repr(v1.volatile_of(layer.W))
        v1.set_volatile(h, True)
        copies = [copy.copy(h), copy.deepcopy(h), pickle.loads(pickle.dumps(h))]
        show(before, [state(x + 1) for x in [h, *copies]], state(copy.deepcopy(layer).W))
    """,
    "variable-constructor": """
        class Tagged(v1.Variable):
            def __init__(self, data, tag):
                super().__init__(data, 'on')
                self.tag = tag

        x, tagged = v1.Variable(randn(2), 'auto', 'x', randn(2)), Tagged(randn(2), 'tag')
        show(type(x) is chainer.Variable, x.name, x.grad, state(x), tagged.tag, state(tagged * 2),
             [isinstance(y, kind) for y in (x + 1, tagged, 1) for kind in (v1.Variable, Tagged)])
    """,
    "mode-functions": """
        x, h, out = Variable(randn(2, 2)), Variable(randn(4, 2, 2)), []
        if hasattr(chainer, 'config'):
            chainer.config.train = False
        for mode in [(), (True,), (0,)]:
            out += [v1.dropout(x, 0.3, *mode).data, v1.zoneout(x * 2, x, 0.5, *mode).data]
            for kind, gates in [('rnn', 2), ('gru', 6), ('lstm', 8)]:
                for name, count in [('n_step_' + kind, 2), ('n_step_bi' + kind, 4)]:
                    ws = [[Variable(randn(2, 4 if i > 1 and j < gates / 2 else 2))
                           for j in range(gates)] for i in range(count)]
                    bs = [[Variable(randn(2)) for _ in range(gates)] for _ in range(count)]
                    states = [h[:count]] * (2 if kind == 'lstm' else 1)
                    function = pickle.loads(pickle.dumps(getattr(v1, name)))
                    out.append(function(2, 0.5, *states, ws, bs, [x, x[:1]], *mode)[-1][0].data)
        show(out)
    """,
    "call": """
        class Own(L.BatchNormalization):
            def __call__(self, x, test=False):
                return v1.call(super().__call__, x, not test) + v1.call(
                    L.BatchNormalization.__call__, self, x, test=test)

        class Inherits(L.BatchNormalization):
            pass

        def frozen(link):
            link.avg_var[...], link.decay = 2, 1.0
            return link

        x, out = Variable(randn(4, 3)), []
        if hasattr(chainer, 'config'):
            chainer.config.train = False
        for kind in (L.BatchNormalization, v1.BatchNormalization, Own, Inherits):
            bn = frozen(kind(3))
            out += [v1.call(bn, x).data, v1.call(bn, x, True).data, v1.call(bn, x, test=1).data]
        v1.call(bn, x, False, True)
        gru, lstm = L.NStepGRU(2, 3, 2, 0.5), L.NStepLSTM(2, 3, 2, 0.5)
        for mode in [(), (False,)]:
            out += [v1.call(gru, None, [x], *mode)[0].data,
                    v1.call(lstm, None, None, [x], *mode)[0].data,
                    v1.call(F.dropout, x, 0.5, *mode).data]
        show(out, bn.N, v1.call(functools.partial(F.dropout, train=False), x).data,
             v1.call(F.relu, x, use_cudnn=False).data, v1.call(dict, train=1, callee=2),
             [state(v1.call(L.Parameter(randn(2)), *flag)) for flag in [(), ('on',), ('auto',)]])
    """,
    "gradients-at-a-point": """
        x = np.array([[0, 1, -1, 2.5], [0, 0, 0, 0], [1e-3, -2e-3, 0, 1e-4]], 'f')
        functions = [v1.leaky_relu, lambda x: v1.leaky_relu(x, -0.5), lambda x: v1.elu(x, 0.5),
                     lambda x: v1.clip(x, -1.0, 1.0), v1.floor, v1.ceil, v1.normalize,
                     lambda x: v1.normalize(x, 1e-3, 0)]
        show([with_gradients(f, x) for f in functions],
             [with_gradients(f, x.astype('d')) for f in functions[:-2]])
    """,
    "len-str-hash-matmul": """
        v1.hash_variables_by_identity()
        x, W = Variable(randn(2, 3), name='x'), L.Linear(2, 3).W
        show([v1.len_of(thing) for thing in (x, x.data, F.sum(x), [x])],
             [v1.str_of(thing) for thing in (x, W, 3)], v1.str_of(x + 1)[:5], {x: 1, W: 2}[W],
             with_gradients(v1.matmul, randn(2, 3), randn(3)),
             with_gradients(lambda a, b: v1.matmul(a, b, transb=True), randn(3), randn(2)),
             with_gradients(lambda a, b: v1.matmul(a, b, True), randn(3), randn(3)))
    """,
    "backward": """
        layer, x = L.Linear(3, 2), Variable(randn(2, 3))
        layer.zerograds()
        saved, y = layer.W.grad, layer(x)
        y.grad = randn(2, 2)
        v1.backward(y)
        v1.backward(y)
        z = Variable(randn(2))
        total = F.sum(z)
        v1.backward(total)
        z.grad += 0
        show(saved, y.grad, x.grad, total.grad, z.grad)
    """,
    "function-classes": """
        a, b, t = np.abs(randn(2, 2)) / 4 + 0.1, randn(2, 2), np.array([1, 0], 'i')
        image, W = randn(2, 4, 4, 4), randn(4, 4, 2, 2)
        cases = [(name, (), [a]) for name in '''Arccos Arcsin Arctan BatchL2NormSquared Ceil Cos
            Cosh Flatten FlipLR FlipUD Floor HardSigmoid Identity Inv Log Log10 Log1p Log2 Sin Sinh
            Sqrt Square Tan Exp Expm1 LogSoftmax LogSumExp Max Min Sigmoid Tanh ArgMax ArgMin CReLU
            DeCov ELU LeakyReLU NormalizeL2 ReLU Softplus Squeeze Sum Transpose'''.split()]
        cases += [(name, (), [b, a]) for name in '''AbsoluteError Broadcast Fmod LinearFunction
            Maximum MeanAbsoluteError MeanSquaredError Minimum SquaredDifference SquaredError
            Concat CrossCovariance MatMul Gaussian'''.split()]
        cases += [(name, (), [b, t]) for name in 'SelectItem Hinge Permutate'.split()]
        cases += [(name, args, [a]) for name, *args in [
            ('Softmax', False, 0), ('BroadcastTo', (3, 2, 2)), ('Cast', 'd'), ('Clip', .2, .3),
            ('ClippedReLU', .2), ('Copy', -1), ('ExpandDims', 1), ('GetItem', 1), ('Tile', 2),
            ('Reshape', (4,)), ('Rollaxis', 1, 0), ('SplitAxis', 2, 1), ('SplitAxis', 1, 1),
            ('Swapaxes', 0, 1), ('Dropout', 0.5)]]
        cases += [(name, args, [image]) for name, *args in [
            ('AveragePooling2D', 2, 1, 1), ('MaxPooling2D', 3, 2, 0, False, False),
            ('Unpooling2D', 2, 2, 0, (8, 8)), ('AveragePoolingND', 2, 2), ('MaxPoolingND', 2, 3),
            ('UnpoolingND', 2, 2), ('Depth2Space', 2), ('Space2Depth', 2),
            ('LocalResponseNormalization', 3), ('ResizeImages', (3, 5))]]
        cases += [
            ('BatchDet', (), [image[0]]), ('BatchInv', (), [image[0]]),
            ('BatchMatMul', (True,), [a, b]), ('Contrastive', (2.0,), [a, b, t]),
            ('EmbedIDFunction', (), [t, a]), ('HuberLoss', (0.5,), [a, b]),
            ('LinearInterpolate', (), [a, a, b]), ('LSTM', (), [a, randn(2, 8)]),
            ('SLSTM', (), [a, b, randn(2, 8), randn(2, 8)]), ('Where', (), [b > 0, a, b]),
            ('SigmoidCrossEntropy', (False, False), [b, np.array([t, t - 1])]),
            ('SoftmaxCrossEntropy', (False,), [b, t - 1]), ('Triplet', (1.0,), [a, b, a * 2]),
            ('Convolution2DFunction', (3, 1, False, True), [image, W, randn(4)]),
            ('Deconvolution2DFunction', (2, (1, 0)), [image, W]),
            ('DilatedConvolution2DFunction', (1, 0, 2), [image, W]),
            ('BatchNormalizationFunction', (1e-3, None, None, True), [b, a[0], a[1]]),
        ]
        out = []
        for name, args, arrays in cases:
            stock = getattr(v1.functions, name)
            for kind in (stock, type('Derived', (stock,), {})):
                out.append({name: with_gradients(copy.deepcopy(kind(*args)), *arrays)})
            pickle.loads(pickle.dumps(stock(*args)))
        show(out, v1.functions.Accuracy()(b, t).data, v1.functions.BinaryAccuracy()(b[0], t).data)
    """,
    "function-objects-with-state": """
        class Guided(v1.functions.Tanh):
            def backward_cpu(self, x, gy):
                return super().backward_cpu(x, gy)[0] * (self.y > 0),

        x, pool, drop = randn(1, 2, 4, 4), v1.functions.MaxPooling2D(2), v1.functions.Dropout(0.5)
        y = pool(v1.Variable(x, 'on'))
        up = v1.functions.Upsampling2D(pool.indexes, (pool.kh, pool.kw), outsize=x.shape[2:])
        mean, var = randn(2), randn(2)
        norm = v1.functions.BatchNormalizationFunction(1e-2, mean, var, True, 0.5)
        norm(x, randn(2), randn(2))
        show(pool.indexes, up(y).data, pool.backward((x,), (y.data,)), drop(x).data, drop(x).data,
             with_gradients(Guided(), x), mean, norm.running_mean, norm.running_var)
    """,
}


@functools.cache
def printed(stack, name):
    return run(stack, program(SETTING + textwrap.dedent(PROGRAMS[name])))


@pytest.mark.parametrize("stack", ["2.1", "today"])
@pytest.mark.parametrize("name", PROGRAMS)
def test_shims_match_v1(name, stack):
    assert_close(printed(stack, name), printed("1.24", name))


def test_chainer_is_untouched_until_volatile_is_used():
    body = """
        from chainercompat import v1
        v1.call(L.BatchNormalization(2), v1.dropout(randn(2, 2)), test=v1.ON)
        before = hasattr(Variable, 'volatile')
        v1.Variable(randn(2))
        show(before, hasattr(Variable, 'volatile'))
    """
    assert run("today", program(body)) == [False, True]


def test_a_volatile_recurrence_keeps_no_earlier_step_alive():
    body = """
        import weakref
        from chainercompat import v1
        alive = []
        for flag in ('on', 'off'):
            lstm, steps = L.LSTM(2, 2), []
            for _ in range(20):
                steps.append(weakref.ref(lstm(v1.Variable(randn(1, 2), flag)).node))
            alive.append(sum(step() is not None for step in steps))
        show(*alive)
    """
    assert run("today", program(body)) == [1, 20]


def test_a_wrong_flag_is_named():
    with pytest.raises(AssertionError, match=r"ValueError: volatile is 'on'.* not 'yes'"):
        run("today", program("from chainercompat import v1; v1.Variable(randn(2), 'yes')"))
