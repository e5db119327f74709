"""Each shim of `chainercompat.v2` to `v6` does what its real release does."""

import textwrap

import pytest

from support import oracle

RELEASES = range(2, 7)
TOOLS = """
def gradients(function, *arrays):
    xs = [Variable(array) for array in arrays]
    y = function(*xs)
    F.sum(y * randn(*y.shape)).backward()
    return [y.data, [x.grad for x in xs]]

def both_modes(link, *shape):
    seen = [gradients(link, randn(*shape) * 0.01) for _ in range(2)]
    with chainer.using_config('train', False):
        seen.append(gradients(link, randn(*shape) * 0.01))
    return seen

def passes(iterator):
    seen = []
    for _ in range(2):
        for _, batch in zip(range(9), iterator):
            seen.append([batch, iterator.epoch_detail, iterator.is_new_epoch])
        if 'process' in type(iterator).__name__:
            break  # Its thread may have drawn the next order by now, or not.
        iterator.reset()
        seen.append(np.random.rand())
    iterator.finalize()
    return seen

points = np.array([[0, 1, -1, 0.5, -2, 3]], 'f')
"""

# The first release that has the thing, and what to show. `C` gives the release's shim.
PROBES = {
    "point gradients": (
        2,
        """[gradients(f, points) for f in (
            C(F.leaky_relu), lambda x: C(F.elu)(x, 0.5), lambda x: C(F.clip)(x, -1.0, 1.0))]""",
    ),
    "selu": (3, "gradients(C(F.selu), points)"),
    "second derivatives": (
        3,
        """[gradients(
            lambda x: chainer.grad([F.sum(f(x) ** 3)], [x], enable_double_backprop=True)[0], points
        ) for f in (C(F.leaky_relu), lambda x: C(F.elu)(x, 0.5),
            lambda x: C(F.clip)(x, -1., 1.))]""",
    ),
    "normalize": (2, "gradients(C(F.normalize), randn(2, 3) * 0.001)"),
    "orthogonal": (
        2,
        """[abs(initializers.generate_array(C(initializers.Orthogonal)(), shape, np))
            for shape in [(3, 3), (2, 5), (4, 1, 2, 2)]]""",
    ),
    "batch normalization": (2, "both_modes(C(L.BatchNormalization)(3, eps=0.001), 4, 3)"),
    "running statistics of the function": (
        2,
        """[(C(F.batch_normalization)(
            randn(4, 3), randn(3), randn(3), eps=0.1, running_mean=mean, running_var=var
        ).data, mean, var) for mean, var in [(randn(3), np.ones(3, 'f'))]]""",
    ),
    "batch renormalization": (
        3,
        "both_modes(C(L.BatchRenormalization)(3, 3, 5, eps=0.001), 4, 3)",
    ),
    "forgotten batch normalization": (
        2,
        """[(gradients(lambda x: F.forget(bn, x), randn(4, 3)), bn.avg_mean)
            for bn in [C(L.BatchNormalization)(3)]]""",
    ),
    "layer normalization": (2, "both_modes(C(L.LayerNormalization)(3, 1e-4), 4, 3)"),
    "inception": (2, "both_modes(C(L.InceptionBN)(2, 2, 2, 2, 2, 2, 'max', 2), 3, 2, 3, 3)[2][0]"),
    "residual block": (
        2,
        "both_modes(C(L.model.vision.resnet.BuildingBlock)(2, 2, 2, 3, 1), 3, 2, 3, 3)[2][0]",
    ),
    "lstm without biases": (2, "C(L.LSTM)(2, 3, bias_init=None).upward.b.data"),
    "bidirectional": (
        2,
        """[C(link)(2, 3, 2, 0.5)(*states, [Variable(randn(n, 3)) for n in (2, 4, 3)])[0].data
            for link, states in [(L.NStepBiLSTM, [None, None]), (L.NStepBiGRU, [None]),
                (L.NStepBiRNNTanh, [None]), (L.NStepBiRNNReLU, [None])]]""",
    ),
    "negative samples": (
        2,
        """[(link(2, 10**5 // np.arange(1, 10**4), 1).sampler.sample(10**5) % 7).sum() % 101
            for link in (C(L.NegativeSampling), C(L.BlackOut))]""",
    ),
    "serial iterator": (
        2,
        """[passes(C(iterators.SerialIterator)(list(range(10)), 3, repeat, shuffle))
            for repeat in (True, False) for shuffle in (True, False)]""",
    ),
    "order sampler": (
        5,
        """passes(C(iterators.SerialIterator)(
            list(range(10)), 3, order_sampler=lambda *_: np.random.permutation(10)[:7]))""",
    ),
    "threads": (
        4,
        """[passes(C(iterators.MultithreadIterator)(list(range(10)), 3, repeat))
            for repeat in (True, False)]""",
    ),
    "processes": (
        2,
        "passes(C(iterators.MultiprocessIterator)(list(range(10)), 3, True, True, 1))",
    ),
    "one pass of processes": (
        2,
        """[passes(C(iterators.MultiprocessIterator)(list(range(10)), 3, False, True, 1)),
            np.random.rand()]""",
    ),
}


def assert_same_on(release, body, rtol=1e-3):
    body = TOOLS + textwrap.dedent(body)
    real = oracle.run(oracle.STACK_OF[release], oracle.program(f"C = lambda stock: stock\n{body}"))
    shimmed = f"from chainercompat.v{release} import counterpart as C\n{body}"
    oracle.assert_close(oracle.run("today", oracle.program(shimmed)), real, rtol)


@pytest.mark.parametrize(
    ("release", "name"),
    [(release, name) for name, (first, _) in PROBES.items() for release in range(first, 7)],
)
def test_it_computes_what_the_release_did(release, name):
    assert_same_on(release, f"show({PROBES[name][1]})")


@pytest.mark.parametrize("release", RELEASES)
def test_an_updater_and_an_evaluator_keep_their_device_and_the_epoch_count(release):
    assert_same_on(
        release,
        """
        data = [(randn(3), np.int32(i % 2)) for i in range(6)]
        model, optimizer = L.Classifier(L.Linear(3, 2)), optimizers.SGD()
        optimizer.setup(model)
        batches = lambda repeat: iterators.SerialIterator(data, 3, repeat, False)
        updater = C(training.StandardUpdater)(batches(True), optimizer, device=-1)
        updater.device = updater.device
        for _ in range(4):
            updater.update()
        evaluator = C(extensions.Evaluator)(batches(False), model, device=-1)
        is_number = [isinstance(each.device, int) for each in (updater, evaluator)]
        show(optimizer.epoch, is_number, evaluator()['main/loss'])
        """,
    )


@pytest.mark.parametrize("release", RELEASES)
def test_every_name_in_the_table_can_be_loaded(release):
    body = f"""
        from chainercompat import v{release} as shims
        show([name for name in dir(shims) if getattr(shims, name) is None])
    """
    assert oracle.run("today", oracle.program(body)) == [[]]
