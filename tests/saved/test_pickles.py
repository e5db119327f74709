"""Objects that 1.24 pickled compute on later Chainer what they computed there."""

import pytest

from chainercompat.cli import main
from support.oracle import assert_close

PICKLE = """
    import pickle

    def dump(thing, protocol=2):
        with open('old.pkl', 'wb') as file:
            pickle.dump(thing, file, protocol)

    def load():
        if chainer.__version__.startswith('1.'):
            with open('old.pkl', 'rb') as file:
                return pickle.load(file)
        from chainercompat import load_pickle
        return load_pickle('old.pkl')
"""

EVERY_LINK = """
    row, image, label = randn(3, 2), randn(3, 2, 5, 5), np.array([0, 1, 1], np.int32)
    steps = [Variable(randn(3, 2)), Variable(randn(2, 2))]
    links = [
        (L.Linear(2, 3), row), (L.Linear(2, 3, nobias=True), row), (L.EmbedID(2, 3), label),
        (L.Convolution2D(2, 3, 3, 2, 1), image), (L.Deconvolution2D(2, 3, 3, 2), image),
        (L.DilatedConvolution2D(2, 3, 2, dilate=2), image), (L.ConvolutionND(2, 2, 3, 3), image),
        (L.DeconvolutionND(2, 2, 3, 3), image), (L.DepthwiseConvolution2D(2, 2, 3), image),
        (L.MLPConvolution2D(2, (3, 2), 3), image), (L.Inception(2, 1, 1, 1, 1, 1, 1), image),
        (L.InceptionBN(2, 1, 1, 1, 1, 1, 'max', 1), image), (L.BatchNormalization(2), image),
        (L.BatchNormalization(2, use_gamma=False), row), (L.LayerNormalization(2), row / 1000),
        (L.Bilinear(2, 2, 3), row, row), (L.Bias(shape=(2,)), row), (L.PReLU(), row),
        (L.Scale(W_shape=(2,), bias_term=True), row), (L.Highway(2), row), (L.Maxout(2, 2, 2), row),
        (L.GRU(2), row, row), (L.StatefulGRU(2, 3), row), (L.LSTM(2, 3), row),
        (L.StatelessLSTM(2, 2), row, row, row), (L.StatefulPeepholeLSTM(2, 3), row),
        (L.StatefulZoneoutLSTM(2, 3, train=False), row), (L.Parameter(row),),
        (L.NStepLSTM(2, 2, 2, 0.5), None, None, steps), (L.NStepBiGRU(2, 2, 2, 0.5), None, steps),
        (L.NStepRNNReLU(1, 2, 2, 0.0), None, steps), (L.SimplifiedDropconnect(2, 3), row),
        (L.NegativeSampling(2, [1, 2], 1), row, label), (L.BlackOut(2, [1, 2, 3], 1), row, label),
        (L.BinaryHierarchicalSoftmax(2, ((0, 1), 2)), row, label),
        (L.CRF1d(2), [Variable(row)] * 2, [Variable(label)] * 2),
        (L.Classifier(L.Linear(2, 2)), row, label),
    ]
    dump(links, protocol)
    show()
"""
TRAIN_EACH = """
    results = {}
    for index, entry in enumerate(load()):
        link = entry[0]
        inputs = [Variable(x) if isinstance(x, np.ndarray) else x for x in entry[1:]]
        optimizer = optimizers.SGD(0.01)
        optimizer.setup(link)

        def loss():
            y = link(*inputs)
            return F.sum(F.sin(y[0] if isinstance(y, tuple) else y))

        optimizer.update(loss)
        saved = serializers.DictionarySerializer()
        saved.save(link.copy())
        results[str(index)] = loss().data, saved.target
    show(results)
"""


@pytest.mark.parametrize(("writer", "protocol"), [("1.24", 4), ("1.24-py2", 0), ("1.24-py2", 2)])
def test_every_link_trains_as_it_did(run_here, writer, protocol):
    run_here(writer, PICKLE, f"protocol = {protocol}", EVERY_LINK)
    want = run_here(writer, PICKLE, TRAIN_EACH)
    for stack in "2.1", "today":
        assert_close(run_here(stack, PICKLE, TRAIN_EACH), want, rtol=1e-3)


NET = """
    class Net(chainer.Chain):
        def __init__(self):
            super(Net, self).__init__()
            for name in 'z', 'a', 'm':
                self.add_link(name, L.Linear(2, 2))
            self.add_link('bn', L.BatchNormalization(2))
            self.add_link('stack', chainer.ChainList(L.Linear(2, 2)))
            self.m.W = self.z.W
            self.activation, self.word = F.leaky_relu, '猫'

        def __call__(self, x):
            return F.sum(self.activation(self.stack[0](self.bn(self.m(self.a(self.z(x)))))) ** 2)

    x = randn(4, 2)
"""
DUMP_TRAINED = """
    net, optimizer = Net(), optimizers.Adam(0.01, eps=0.01)
    optimizer.setup(net)
    optimizer.add_hook(chainer.optimizer.WeightDecay(0.1))
    net.optimizer = optimizer
    optimizer.update(net, x)
    dump({'model': net, 'optimizer': optimizer})
    serializers.save_npz('model.npz', net)
    show()
"""


@pytest.mark.parametrize("writer", ["1.24", "1.24-py2"])
def test_a_model_with_its_optimizer(run_here, writer):
    run_here(writer, PICKLE, NET, DUMP_TRAINED)
    resume = """
        net, optimizer = map(load().get, ['model', 'optimizer'])
        for _ in range(3):
            optimizer.update(net, x)
        show([[path, param.data] for path, param in namedparams(net)], net.word, net.bn.avg_var)
    """
    want = run_here(writer, PICKLE, NET, "namedparams = Net.namedparams", resume)
    ours = "from chainercompat.v1 import namedparams"
    for stack in "2.1", "today":
        assert_close(run_here(stack, PICKLE, NET, ours, resume), want)


def test_an_optimizer_whose_class_now_has_a_stock_base(run_here):
    setup = """
        class Mine(optimizers.Adam):
            pass
        x = randn(3, 2)
        def train(optimizer):
            for _ in range(3):
                optimizer.update(lambda: F.sum(optimizer.target(x) ** 2))
            show(optimizer.target.W.data)
    """
    first = """
        optimizer = Mine(0.1, 0.5)
        optimizer.setup(L.Linear(2, 2))
        optimizer.add_hook(chainer.optimizer.GradientClipping(1))
        train(optimizer)
        dump(optimizer)
    """
    run_here("1.24", PICKLE, setup, first)
    assert_close(*(run_here(stack, PICKLE, setup, "train(load())") for stack in ("today", "1.24")))


def test_the_classes_and_flags_that_come_back(run_here):
    first = """
        model = chainer.FunctionSet(l=F.Linear(2, 2), bn=F.BatchNormalization(2), gru=L.GRU(2))
        dump([model, Variable(randn(1, 2), volatile='on'), Variable(randn(1, 2), name='x')])
        show()
    """
    run_here("1.24-py2", PICKLE, first)
    check = """
        from chainercompat import v1
        model, _, plain = pickle.loads(pickle.dumps(load()))
        assert [type(link) for link in (model, model.l, model.bn, model.gru)] == [
            v1.FunctionSet, L.Linear, v1.BatchNormalization, L.StatelessGRU]
        model.late = L.Linear(1, 1)
        graphs = [model.l(x).creator is not None for x in load()[1:]]
        show(len(model.parameters), graphs, plain.name)
    """
    assert run_here("today", PICKLE, check) == [18, [False, True], "x"]


def test_function_objects(run_here):
    first = "dump([Variable(randn(1, 1, 4, 4)), F.MaxPooling2D(2), F.LeakyReLU(0.5)]); show()"
    run_here("1.24", PICKLE, first)
    call = "x, pool, activation = load(); show(activation(pool(x) - 1).data)"
    assert_close(run_here("today", PICKLE, call), run_here("1.24", PICKLE, call))


def test_early_v1_pickled_a_variables_attributes(run_here):
    first = """
        del Variable.__reduce__
        link = L.Linear(2, 2)
        del link._uninitialized_params, link.out_size, link._device_id
        dump(link)
        show(F.linear(np.ones((1, 2), 'f'), link.W, link.b).data)
    """
    want = run_here("1.24-py2", PICKLE, first)
    assert_close(run_here("today", PICKLE, "show(load()(np.ones((1, 2), 'f')).data)"), want)


def test_a_caffe_function(run_here):
    first = """
        from chainer.links.caffe import CaffeFunction, caffe_function
        net = caffe_function.caffe_pb.NetParameter()

        def add(kind, *shapes):
            layer = net.layer.add(name=kind, type=kind, bottom=['x'], top=['x'])
            for shape in shapes:
                layer.blobs.add(data=abs(randn(*shape)).ravel().tolist()).shape.dim.extend(shape)
            return layer

        add('Convolution', (2, 1, 2, 2), (2,)).convolution_param.kernel_size.append(2)
        add('BatchNorm', (2,), (2,)).batch_norm_param.use_global_stats = True
        add('Scale', (2,))
        add('ReLU').relu_param.negative_slope = 0.1
        add('LRN')
        add('Pooling').pooling_param.kernel_size = 2
        add('Dropout')
        add('InnerProduct', (3, 8), (3,))
        add('Softmax').softmax_param.engine = 1
        with open('net.caffemodel', 'wb') as file:
            file.write(net.SerializeToString())
        dump(CaffeFunction('net.caffemodel'))
        show()
    """
    run_here("1.24-py2", PICKLE, first)
    call = """
        x = Variable(randn(2, 1, 4, 4) / 3)
        show([load()({'x': x}, ['x'], train=train)[0].data for train in (False, True)])
    """
    want = run_here("1.24-py2", PICKLE, call)
    for stack in "2.1", "today":
        assert_close(run_here(stack, PICKLE, call), want)


@pytest.mark.parametrize("writer", ["1.24", "1.24-py2"])
def test_convert_needs_none_of_the_classes(run_here, tmp_path, writer):
    run_here(writer, PICKLE, NET, DUMP_TRAINED)
    assert main(["convert", str(tmp_path / "old.pkl"), str(tmp_path / "new.npz")]) == 0
    check = """
        from chainercompat import load_npz
        net, optimizer = Net(), optimizers.Adam()
        optimizer.setup(net)
        serializers.load_npz('new.npz', net, path='model/')
        serializers.load_npz('new.npz', optimizer, path='optimizer/')
        old, new = np.load('model.npz'), serializers.npz.serialize(net)
        assert sorted(old) == sorted(new) and all((old[key] == new[key]).all() for key in old)
        show(net.a.W.update_rule.t, bool(net.a.W.update_rule.state['m'].any()))
    """
    assert run_here("today", NET, check) == [1, True]
