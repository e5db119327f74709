"""Each program runs with 1.24's own classes, then with the shims in their place."""

import pytest

from support.oracle import assert_close, program, run

NAMES = [
    "SGD",
    "MomentumSGD",
    "NesterovAG",
    "AdaGrad",
    "AdaDelta",
    "RMSprop",
    "RMSpropGraves",
    "Adam",
    "SMORMS3",
]

SETTING = """
import copy, pickle

if chainer.__version__.startswith("1."):
    methods, hooks = optimizers, chainer.optimizer
else:
    from chainercompat import v1 as methods, v1 as hooks


class Net(chainer.Chain):
    def __init__(self):
        super().__init__(z=L.Linear(None, 3), unused=L.Linear(2, 2), a=L.Linear(3, 3))

    def __call__(self, x):
        return F.sum(self.a(F.tanh(self.z(x))) ** 2)


def train(opt, steps=3):
    for _ in range(steps):
        opt.update(opt.target, randn(4, 3))


def weights(link):
    return {path: param.data for path, param in link.namedparams()}

"""


def agrees(body):
    source = program(SETTING) + program(body)
    expected = run("1.24", source)
    for stack in ("2.1", "today"):
        assert_close(run(stack, source), expected)


def test_steps_state_and_saved_keys_of_all_nine():
    agrees(f"""
        results = []
        for name in {NAMES}:
            opt = getattr(methods, name)()
            defaults = dict(vars(opt))
            opt.setup(Net())
            opt.add_hook(chainer.optimizer.WeightDecay(0.1))
            train(opt)
            saved = serializers.DictionarySerializer()
            saved.save(opt)
            results.append([defaults, weights(opt.target), saved.target])
        show(results)
    """)


@pytest.mark.parametrize("owner", ["hooks", "chainer.optimizer"])
def test_hooks(owner):
    agrees(f"""
        results = []
        for name, *arguments in [
            ("WeightDecay", 0.1), ("Lasso", 0.1), ("GradientClipping", 0.1),
            ("GradientClipping", 1e6), ("GradientHardClipping", -0.1, 0.2), ("GradientNoise", 0.3),
        ]:
            opt = methods.SGD(0.1)
            opt.setup(chainer.Chain(z=L.Linear(3, 3), a=L.LSTM(3, 2)))
            opt.add_hook(getattr({owner}, name)(*arguments))
            for path, param in sorted(opt.target.namedparams()):
                param.data[...] = randn(*param.shape)
            for _ in range(2):
                opt.update(lambda: F.sum(opt.target.z(randn(4, 3))))
            results.append(weights(opt.target))
        show(results)
    """)


def test_a_hook_that_clears_gradients_leaves_zeros_for_the_next():
    agrees("""
        opt = methods.SGD(0.1)
        opt.setup(Net())
        opt.add_hook(lambda opt: opt.target.a.cleargrads(), name="freeze")
        opt.add_hook(hooks.WeightDecay(0.5))
        train(opt)
        opt.remove_hook("freeze")
        train(opt)
        show(weights(opt.target), list(opt._hooks))
    """)


def test_training_goes_on_after_pickle_deepcopy_and_load():
    agrees("""
        opt = methods.Adam(0.1)
        opt.setup(Net())
        train(opt)
        serializers.save_npz("adam.npz", opt)
        loaded = methods.Adam(0.1)
        loaded.setup(copy.deepcopy(opt.target))
        serializers.load_npz("adam.npz", loaded)
        others = [loaded, copy.deepcopy(opt), pickle.loads(pickle.dumps(opt))]
        for other in others:
            train(other)
        show([weights(other.target) for other in others])
    """)


def test_trainer_shifts_the_rate_and_leaves_the_epoch_alone():
    agrees("""
        opt = methods.MomentumSGD(0.1)
        opt.setup(Net())
        batches = iterators.SerialIterator(randn(4, 3), 2, shuffle=False)
        trainer = training.Trainer(training.StandardUpdater(batches, opt), (3, "epoch"))
        trainer.extend(extensions.ExponentialShift("lr", 0.5))
        trainer.run()
        opt.new_epoch()
        show(weights(opt.target), opt.lr, opt.t, opt.epoch, isinstance(opt, chainer.GradientMethod))
    """)


def test_misuse_raises_what_v1_raised():
    agrees("""
        def raised(call, *arguments):
            try:
                call(*arguments)
            except Exception as error:
                return type(error).__name__

        opt, hook = methods.SGD(), hooks.Lasso(1)
        errors = [raised(opt.add_hook, hook), raised(opt.setup, ([], [])), raised(opt.setup, Net())]
        show(errors, [raised(opt.add_hook, each) for each in (3, hook, hook)])
    """)
