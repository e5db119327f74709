import pytest

from support.migration import assert_same_numbers, assert_untouched, migrate_body

ONLY = {"select": "link-signatures"}

STACK = """
import inspect

class Noisy(chainer.Link):
    def __call__(self, x, test):
        return F.dropout(x, train=not test)

class Stack(chainer.ChainList):
    def __call__(self, x, test):
        for layer in self:
            x = layer(x, test) if {} else layer(x)
        return x

net = Stack(L.Linear(3, 4), L.BatchNormalization(4), Noisy(), L.LSTM(4, 2))
show([net(randn(5, 3), test).data for test in (False, True, False)])
"""


@pytest.mark.parametrize(
    "takes_test",
    [
        "len(inspect.getargspec(layer.__call__)[0]) > 2",
        "'test' in inspect.getfullargspec(layer.__call__).args",
        "'test' in inspect.signature(layer).parameters",
        "layer.__call__.__code__.co_argcount > 2",
        "'test' in layer.__call__.__func__.__code__.co_varnames",
    ],
)
def test_layers_are_told_apart_as_in_v1(takes_test):
    assert assert_same_numbers(STACK.format(takes_test)).manual == []


@pytest.mark.parametrize("target", [2, 7])
def test_every_built_in_link_shows_its_v1_signature(target):
    body = """
        import inspect

        links = [
            L.BatchNormalization(2), L.Bias(), L.Bilinear(2, 2, 2), L.BlackOut(2, [1, 1], 1),
            L.BinaryHierarchicalSoftmax(2, (0, 1)), L.CRF1d(2), L.Classifier(L.Linear(2, 2)),
            L.Convolution2D(1, 1, 1), L.ConvolutionND(1, 1, 1, 1), L.Deconvolution2D(1, 1, 1),
            L.DeconvolutionND(1, 1, 1, 1), L.DepthwiseConvolution2D(1, 1, 1), L.EmbedID(2, 2),
            L.DilatedConvolution2D(1, 1, 1), L.GRU(2), L.Highway(2), L.Inception(*[1] * 7),
            L.InceptionBN(1, 1, 1, 1, 1, 1, 'max', 1), L.LSTM(2, 2), L.LayerNormalization(2),
            L.MLPConvolution2D(1, (1,), 1), L.Maxout(2, 2, 2), L.NStepLSTM(1, 2, 2, 0),
            L.NStepBiGRU(1, 2, 2, 0), L.NStepRNNTanh(1, 2, 2, 0), L.NegativeSampling(2, [1, 1], 1),
            L.PReLU(), L.Parameter(randn(1)), L.Scale(), L.SimplifiedDropconnect(2, 2),
            L.StatefulGRU(2, 2), L.StatefulPeepholeLSTM(2, 2), L.StatefulZoneoutLSTM(2, 2),
            L.StatelessLSTM(2, 2), L.ResNet50Layers(None),
        ]
        links += [links[-1].res2, links[-1].res2.a, links[-1].res2.b1]
        show([str(inspect.signature(link)) for link in links])
    """
    assert_same_numbers(body, target=target)


def test_plain_code_gets_a_finding():
    body = "import inspect\nshow(inspect.signature(L.Linear(3, 2).__call__))\n"
    assert migrate_body(body, plain=True, **ONLY).manual == ["link-signatures"]


@pytest.mark.parametrize(
    "subject", ["show", "Handler().__call__", "Own().__call__", "Own()", "plugin", "Own().copy"]
)
def test_what_is_no_built_in_link_is_left_alone(subject):
    body = f"""
        import inspect

        class Handler(object):
            def __call__(self, event): pass

        class Own(L.Linear):
            def __call__(self, x, test): pass

        def describe(plugin):
            return inspect.signature({subject})
    """
    assert_untouched(body, **ONLY)
