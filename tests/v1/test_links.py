"""Each shim against its namesake on Chainer 1.24."""

import functools
import textwrap

import pytest

from support.oracle import assert_close, program, run

ORIGINALS = """
import types
from chainer.links.caffe import CaffeFunction
from chainer.links.model.vision import resnet
v1 = types.SimpleNamespace(
    **{**vars(resnet), **vars(initializers), **vars(L)},
    CaffeFunction=CaffeFunction,
    get_fans=chainer.initializer.get_fans,
    get_initializer=initializers._get_initializer,
    fixed_batch_normalization=F.fixed_batch_normalization,
)
"""
HELPERS = """
import copy, pickle

def weights(link):
    return {name: [str(p.dtype), p.data] for name, p in link.namedparams()}

def revived(link):
    return copy.deepcopy(pickle.loads(pickle.dumps(link)))
"""

PROGRAMS = {
    "batch-normalization": """
        out = []
        for options in [{}, dict(use_gamma=False, initial_beta=initializers.Normal()),
                        dict(use_beta=False, initial_gamma=2, use_cudnn=False)]:
            bn = revived(v1.BatchNormalization(2, 0.8, 1e-3, **options))
            x = Variable(randn(4, 2, 3) * 0.02)
            out += [bn.avg_var.copy(), bn(x).data, bn(x, False, True).data, bn(x[:1, :, :1]).data]
            bn.cleargrads()
            y = bn(x, test=True, finetune=True)
            F.sum(F.exp(y)).backward()
            out += [y.data, x.grad, {name: p.grad for name, p in bn.namedparams()}]
            out += [bn.avg_mean, bn.avg_var * 1e3, bn.N, hasattr(bn, "gamma"), hasattr(bn, "beta")]
        show(out, isinstance(bn, L.BatchNormalization))
    """,
    "fixed-batch-normalization": """
        inputs = [Variable(a) for a in (randn(3, 2), randn(2), randn(2), randn(2), randn(2) ** 2)]
        y = v1.fixed_batch_normalization(*inputs, 0.5, False)
        F.sum(y * y).backward()
        show(y.data, [each.grad for each in inputs])
    """,
    "layer-normalization": """
        link = v1.LayerNormalization(eps=1e-3, initial_gamma=initializers.Normal(1))
        x = Variable(randn(2, 5) * 1e-3)
        y = link(x)
        F.sum(F.exp(y)).backward()
        show(y.data, x.grad, revived(link)(x).data)
    """,
    "connections": """
        double = initializers.Normal(1, dtype=np.float64)
        links = [
            v1.Linear(3, 2, 0.25, 1),
            v1.Linear(3, 2, 4, 1, True, randn(2, 3)),
            v1.Linear(3, 2, 9, 1, initialW=2, initial_bias=3),
            v1.Linear(3, 2, initialW=double),
            v1.Convolution2D(2, 3, 2, 1, 0, 3, -1, False, False, None, None, True),
            v1.Deconvolution2D(2, 3, 2, 1, 0, 3, 2, False, None, False, double),
            v1.DilatedConvolution2D(2, 3, 2, 1, 0, 2, 0.5, initialW=initializers.Uniform()),
            v1.ConvolutionND(1, 2, 3, 2, 1, 0, 0.5),
            v1.ConvolutionND(1, 2, 3, 2, initial_bias=1, use_cudnn=False),
            v1.DeconvolutionND(1, 2, 3, 2),
            v1.DeconvolutionND(1, 2, 3, 2, 1, 0, None, None, None),
            v1.MLPConvolution2D(2, (3, 2), 2, 1, 0, 5, F.tanh, False, bias_init=1),
            v1.Maxout(3, 2, 2, 4),
            v1.Maxout(3, 2, 2, 4, randn(4, 3), randn(4)),
            v1.Maxout(3, 2, 2, initial_bias=None),
        ]
        lazy = v1.Convolution2D(None, 2, 2, wscale=7)
        show([weights(revived(link)) for link in links], lazy(randn(1, 3, 2, 2)).data,
             lazy.wscale, links[4].use_cudnn, links[-2](randn(1, 3)).data)
    """,
    "recurrent": """
        x, h = randn(2, 3), randn(2, 4)
        lstms = [v1.LSTM(3, 4), v1.LSTM(None, 4, bias_init=1), v1.LSTM(3, 4, bias_init=None),
                 v1.LSTM(3, 4, forget_bias_init=None)]
        show([lstm(x).data for lstm in lstms], [weights(revived(lstm)) for lstm in lstms],
             v1.StatelessLSTM(3, 4)(h, h, x)[1].data, v1.GRU(4, 3)(h, x).data,
             revived(v1.GRU(4, None, bias_init=1))(h, h).data)
    """,
    "zoneout": """
        link, x = revived(v1.StatefulZoneoutLSTM(3, 4, 0.5, 0.5, False)), Variable(randn(2, 3))
        off = link(x).data
        link.train = True
        show(off, link(x).data, link(x).data)
    """,
    "n-step": """
        xs, out = [Variable(randn(n, 3)) for n in (2, 4, 1)], []
        for kind in "LSTM", "GRU", "RNNTanh", "RNNReLU":
            for name in "NStep" + kind, "NStepBi" + kind:
                link = revived(getattr(v1, name)(2, 3, 2, 0.5, False))
                states = [None, None] if kind == "LSTM" else [None]
                for mode in [False], [True], []:
                    *states, ys = link(*states, xs, *mode)
                    out += [each.data for each in (*states, *ys)]
                link.zerograds()
                F.sum(F.vstack(ys)).backward()
                out.append(link[1].w0.grad)
        show(out)
    """,
    "initializers": """
        out = []
        for initializer in v1.GlorotNormal(2), v1.GlorotUniform(), v1.Orthogonal():
            for shape in (3, 3), (2, 5), (2, 3, 2, 2):
                out.append(initializers.generate_array(initializer, shape, np))
        for initial in None, 2, randn(2, 2):
            out.append(initializers.generate_array(v1.get_initializer(initial, 3), (2, 2), np))
        show(out, v1.get_fans((2, 3, 4)), initializers.generate_array(v1.Orthogonal(), (), np))
    """,
    "inception-bn": """
        link, x = revived(v1.InceptionBN(2, 1, 2, 1, 2, 1, "avg", 1)), randn(2, 2, 3, 3)
        out = [link(x).data, link(x, True).data]
        link.train = False
        show(out, link(x).data, link(x, test=False).data, link.conv3n.avg_var)
    """,
    "building-block": """
        block, x = revived(v1.BuildingBlock(2, 2, 2, 3, 1)), randn(2, 2, 3, 3)
        show(block(x, False).data, block(x).data, v1.BottleneckB(2, 2)(x).data)
    """,
    "resnet": """
        # Drawing 25 million weights would take most of the test's time.
        np.random.normal = lambda loc, scale, size: np.resize(np.linspace(-scale, scale, 97), size)
        model, x = v1.ResNet50Layers(None), randn(2, 3, 16, 16)
        model.functions["extra"] = model.functions.pop("pool1")
        out = [model(x, ["conv1"], *mode)["conv1"].data[0, :9, 0, 0] for mode in ([], [False], [])]
        image = np.arange(48).reshape(3, 4, 4)
        features = model.extract([image], ["conv1"], (8, 8), volatile="on")["conv1"]
        show(out, model.available_layers, features.data.sum(), features.creator is None,
             model.res2.b1.bn1.avg_var, isinstance(model, L.ResNet50Layers))
    """,
    "dropout-of-pretrained-models": """
        from unittest import mock
        out, x = [], Variable(np.ones((1, 8), np.float32))
        for model_class, layer, training in [
            (v1.VGG16Layers, "fc6", {"test": False}), (v1.GoogLeNet, "loss3_fc", {"train": True})
        ]:
            # Only the dropout is run, so the weights need not be filled in.
            with mock.patch.object(initializers, "generate_array", lambda *a, **k: np.zeros(1)), \\
                    mock.patch.object(chainer.serializers.npz, "load_npz"):
                model = model_class("weights.npz")
            np.random.seed(1)
            dropout = [step for step in model.functions[layer] if "dropout" in repr(step)]
            model.functions = {layer: dropout}
            out += [model(x, [layer], **mode)[layer].data for mode in ({}, training)]
        show(out)
    """,
    "caffe": """
        import os, warnings
        from chainer.links.caffe.caffe_function import caffe_pb
        net = caffe_pb.NetParameter()

        def add(kind, *blobs, **settings):
            name = "layer%d" % len(net.layer)
            layer = net.layer.add(name=name, type=kind, bottom=["x"], top=["x"], **settings)
            for blob in blobs:
                layer.blobs.add(shape={"dim": blob.shape}, data=blob.ravel().tolist())

        add("Convolution", randn(2, 1, 2, 2), randn(2),
            convolution_param={"kernel_size": [2], "pad_w": 1})
        for fixed in True, False:
            add("BatchNorm", randn(2), randn(2) ** 2, np.array([9.0]),
                batch_norm_param={"use_global_stats": fixed})
        add("Sigmoid")
        add("InnerProduct", randn(3, 8), randn(3))
        add("Dropout")
        path = os.path.join(os.path.dirname(__file__), "net.caffemodel")
        with open(path, "wb") as file:
            file.write(net.SerializeToString())
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            model = v1.CaffeFunction(path)
        model, inputs = revived(model), {"x": Variable(randn(2, 1, 3, 3))}
        show([model(inputs, ["x"], **mode)[0].data for mode in ({}, {"train": False})],
             model.layer2.avg_var, sum("layer3" in str(each.message) for each in caught))
    """,
}


def with_shims(body):
    return program("from chainercompat import v1" + HELPERS + textwrap.dedent(body))


@functools.cache
def on_v1(name):
    return run("1.24", program(ORIGINALS + HELPERS + textwrap.dedent(PROGRAMS[name])))


@pytest.mark.parametrize("stack", ["2.1", "today"])
@pytest.mark.parametrize("name", PROGRAMS)
def test_shim_matches_v1(name, stack):
    assert_close(run(stack, with_shims(PROGRAMS[name])), on_v1(name))


@pytest.mark.parametrize("stack", ["2.1", "today"])
def test_the_config_decides_the_mode_unless_the_call_does(stack):
    body = """
        bn, x = v1.BatchNormalization(2), randn(4, 2)
        with chainer.using_config("train", False):
            bn(x)
            untouched = not bn.avg_mean.any()
            bn(x, test=False)
        show(untouched, bn.avg_mean.all())
    """
    assert run(stack, with_shims(body)) == [True, True]
