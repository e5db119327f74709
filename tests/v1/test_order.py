import pytest

from support.oracle import assert_close, program, run

WALKS = """
import copy, pickle

if chainer.__version__.startswith("1."):
    def walk(name, link):
        return list(getattr(link, name)())
else:
    from chainercompat import v1

    def walk(name, link):
        return list(getattr(v1, name)(link))


def describe(link):
    return [
        [path for path, _ in walk("namedparams", link)],
        [param.shape for param in walk("params", link)],
        [path for path, _ in walk("namedlinks", link)],
        [each.name for each in walk("links", link)],
        [child.name for child in walk("children", link)],
    ]

"""


def agrees(stack, body):
    source = program(WALKS) + program(body)
    assert_close(run(stack, source), run("1.24", source))


@pytest.mark.parametrize("stack", ["2.1", "today"])
def test_built_in_links_and_their_copies(stack):
    agrees(
        stack,
        """
        model = chainer.Chain(
            z=L.Classifier(L.Linear(3, 4)), lstm=L.LSTM(3, 4), gru=L.StatefulGRU(3, 4),
            peephole=L.StatefulPeepholeLSTM(3, 4), zoneout=L.StatefulZoneoutLSTM(3, 4),
            bn=L.BatchNormalization(3), nstep=L.NStepBiGRU(1, 3, 4, 0.0), two=L.Bilinear(2, 3, 4),
            highway=L.Highway(3), inception=L.Inception(3, 1, 1, 1, 1, 1, 1),
            inception_bn=L.InceptionBN(3, 1, 1, 1, 1, 1, "max", 1), lazy=L.Linear(None, 2),
            scale=L.Scale(W_shape=(3,), bias_term=True), mlp=L.MLPConvolution2D(3, (2, 2), 1),
        )
        model.add_param("own", 3)
        first = describe(model)
        del model.__dict__["lazy"]  # 1.24 cannot pickle a lazy link.
        model._children.remove("lazy")
        copies = [model.copy(), copy.deepcopy(model), pickle.loads(pickle.dumps(model))]
        show(first, [describe(each) for each in copies])
        """,
    )


def test_a_lazy_weight_follows_its_bias():
    agrees(
        "today",
        """
        model = chainer.Chain(z=L.Convolution2D(None, 2, 1), a=L.LSTM(None, 3))
        model.a(F.reshape(model.z(randn(1, 3, 2, 2)), (1, 8)))
        show(describe(model))
        """,
    )


def test_a_link_that_walks_itself_is_obeyed():
    agrees(
        "today",
        """
        class Frozen(chainer.Chain):
            def params(self):
                return self.z.params()

            def namedparams(self):
                yield "/only", self.z.W

        show(describe(chainer.ChainList(Frozen(z=L.Linear(1, 2), a=L.Linear(3, 4)))))
        """,
    )
