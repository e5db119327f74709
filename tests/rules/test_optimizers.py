import textwrap

import pytest

from support.migration import assert_rewrites, assert_same_numbers, assert_untouched, migrate_body
from support.oracle import program

SETTING = """
class Net(chainer.Chain):
    def __init__(self):
        super(Net, self).__init__(z=L.Linear(3, 3), a=L.Linear(3, 3))

    def __call__(self, x):
        return F.sum(self.a(F.tanh(self.z(x))) ** 2)

def weights(link):
    return {path: param.data for path, param in sorted(link.namedparams())}

model = Net()
x = randn(4, 3)
"""
ADAM = "opt = optimizers.Adam(0.1)\nopt.setup(model)\n"
TRAIN = "for _ in range(3):\n    opt.update(model, x)\n"


def trained(body, **options):
    source = SETTING + textwrap.dedent(body) + "\nshow(weights(model))\n"
    return assert_same_numbers(source, **options)


NEEDS_V1_STATE = {
    "two optimizers": ADAM + "other = optimizers.SGD()\nother.setup(model)\n" + TRAIN,
    "one on a part": ADAM + "part = optimizers.SGD()\npart.setup(model.a)\n" + TRAIN,
    "a factory": """
        def make(link, alpha):
            made = optimizers.Adam(alpha)
            made.setup(link)
            return made
        fast = make(model, 0.5)
        slow = make(model, 0.01)
        fast.update(model, x)
    """,
    "a loop": """
        both = [optimizers.Adam(0.5), optimizers.SGD()]
        for each in both:
            each.setup(model)
        both[0].update(model, x)
    """,
    "chosen by name": """
        first, second = getattr(optimizers, 'Ad' + 'am')(), getattr(optimizers, 'SGD')()
        first.setup(model)
        second.setup(model)
        first.update(model, x)
    """,
    "added link": ADAM
    + "model.add_link('c', L.Linear(3, 1))\nopt.update(lambda: F.sum(model.c(x)))",
    "added by a function": "def grow(net):\n    net.add_link('c', L.Linear(3, 1))\n"
    + ADAM
    + "grow(model)\nopt.update(lambda: F.sum(model.c(x)))",
    "replaced link": ADAM + TRAIN + "model.a = L.Linear(3, 3)\n" + TRAIN,
    "replaced parameter": ADAM + "model.a.W = Variable(randn(3, 3))\n" + TRAIN,
    "frozen for a while": ADAM
    + "model._children.remove('a')\n"
    + TRAIN
    + "model._children.append('a')\n"
    + TRAIN,
    "thawed twice": ADAM + "model._children.remove('z')\nmodel._children.extend('za')\n" + TRAIN,
    "tied": "model.a.W = model.z.W\n" + ADAM + TRAIN,
    "one Variable twice": "W = Variable(randn(3, 3))\nmodel.a.W = W\nmodel.z.W = W\n"
    + ADAM
    + TRAIN,
    "t is set": ADAM + "opt.t = 100\n" + TRAIN,
    "a later setting's name": ADAM + "opt.eta = 5\n" + TRAIN,
    "new target": ADAM + "model = Net()\nopt.target = model\n" + TRAIN,
    "states": ADAM + TRAIN + "opt.prepare()\nopt._states['/a/W']['m'][...] = 0\n" + TRAIN,
    "overridden step": """
        class Signed(optimizers.MomentumSGD):
            def update_one_cpu(self, param, state):
                param.grad[...] = np.sign(param.grad)
                optimizers.MomentumSGD.update_one_cpu(self, param, state)
        opt = Signed(0.1)
        opt.setup(model)
        opt.update(model, x)
    """,
    "own optimizer": """
        class Noisy(chainer.Optimizer):
            def __init__(self):
                self.scale = 0.1
            def update(self):
                for name in sorted(self._states):
                    dict(self.target.namedparams())[name].data += self.scale * np.random.rand()
        opt = Noisy()
        opt.setup(model)
        opt.update()
    """,
    "an untyped receiver, and a namesake": """
        import pickle
        class Meter:
            def zero_grads(self):
                pass
        opt = optimizers.SGD()
        opt.setup(model)
        for each in (Meter(), eval('opt')):
            each.zero_grads()
        model(x).backward()
        opt.update()
    """,
}


@pytest.mark.parametrize("case", NEEDS_V1_STATE)
def test_state_is_kept_the_v1_way_where_it_shows(case):
    assert trained(NEEDS_V1_STATE[case]).manual == []


STAYS_STOCK = {
    "one optimizer": ADAM + "opt.add_hook(chainer.optimizer.WeightDecay(0.1))\n" + TRAIN,
    "two links of one class": ADAM + "twin = Net()\ntwin = twin.to_cpu()\n"
    "other = optimizers.SGD()\nother.setup(twin)\n",
    "two parts": "first, second = optimizers.SGD(), optimizers.SGD()\n"
    "first.setup(model.a)\nsecond.setup(model.z)\n",
    "a model in each of two trainers": """
        class First:
            def __init__(self):
                self.net = Net()
                self.first = optimizers.SGD()
                self.first.setup(self.net)
        class Second:
            def __init__(self):
                self.net = Net()
                self.second = optimizers.SGD()
                self.second.setup(self.net)
        First(), Second()
    """,
    "anew each epoch": "for _ in range(2):\n" + textwrap.indent(ADAM + TRAIN, "    "),
    "one after another": ADAM + TRAIN + ADAM + TRAIN,
    "grown before setup": "model.add_link('c', L.Linear(3, 1))\n" + ADAM + TRAIN,
    "a new rate": ADAM + "opt.alpha *= 0.5\nprint(opt.t)\n" + TRAIN,
}


@pytest.mark.parametrize("case", STAYS_STOCK)
def test_an_ordinary_optimizer_stays_stock(case):
    text = trained(STAYS_STOCK[case]).text
    assert "chainercompat" not in text and "use_cleargrads" not in text


def test_two_scripts_that_train_one_class_do_not_meet():
    script = "from main import *\nmodel = Net()\n" + ADAM
    files = {
        "main.py": program(SETTING + "show(1)"),
        "a.py": script,
        "b.py": script.replace("opt.", "o.").replace("opt ", "o "),
    }
    assert not any("v1." in text for text in assert_same_numbers(files).files.values())


GRADIENT_METHODS = """
    opt = optimizers.MomentumSGD()
    opt.setup(model)
    for _ in range(2):
        {clear}
        model(x).backward()
        opt.weight_decay(0.3)
        opt.clip_grads(0.5)
        model.a.b.data += opt.compute_grads_norm()
        opt.update()
"""


@pytest.mark.parametrize(
    "clear", ["opt.zero_grads()", "eval('opt').zero_grads()", "model.cleargrads()"]
)
@pytest.mark.parametrize(
    "options", [{}, {"plain": True}, {"target": 2}, {"plain": True, "target": 2}]
)
def test_gradient_methods(clear, options):
    migrated = trained(GRADIENT_METHODS.format(clear=clear), **options)
    assert migrated.manual == [] and "optimizers.MomentumSGD" in migrated.text


def test_gradients_are_accumulated_in_registration_order():
    trained(ADAM + "opt.zero_grads()\nopt.accumulate_grads([randn(3, 3), randn(3)])\nopt.update()")


def test_zero_grads_reads_as_plain_chainer():
    assert_rewrites("optimizer.zero_grads()\n", "optimizer.target.zerograds()\n")


def test_namesakes_are_left_alone():
    assert_untouched("""
        class Meter:
            def zero_grads(self):
                pass
        Meter().zero_grads()
        print(args.weight_decay)
    """)


@pytest.mark.parametrize("loss", ["F.sum(F.tanh(model.a.b + model.z.b + 1))", "F.sum(model.a.W)"])
def test_a_hook_never_meets_a_shared_or_read_only_gradient(loss):
    migrated = trained(f"""
        opt = optimizers.SGD(0.5)
        opt.setup(model)
        opt.add_hook(chainer.optimizer.WeightDecay(0.5))
        batches = iterators.SerialIterator(x, 2, shuffle=False)
        updater = training.StandardUpdater(batches, opt, loss_func=lambda x: {loss})
        training.Trainer(updater, (3, 'iteration')).run()
    """)
    assert "opt.use_cleargrads(False)" in migrated.text


@pytest.mark.parametrize(
    "use",
    [
        "opt.zero_grads()\nchainer.optimizer.Lasso(0.1)(opt)\nopt.update()\n",
        "opt.add_hook(chainer.optimizer.GradientNoise(0.1))\n",
        """class Slow(chainer.optimizer.WeightDecay):
    def __call__(self, opt):
        self.rate *= 0.5
        super(Slow, self).__call__(opt)
opt.add_hook(Slow(4))
""",
    ],
)
def test_hooks_that_take_the_optimizer(use):
    assert "optimizers.Adam" in trained(ADAM + use + TRAIN).text


def test_plain_reports_what_needs_a_shim():
    migrated = migrate_body(SETTING + NEEDS_V1_STATE["two optimizers"], plain=True)
    assert set(migrated.manual) == {"optimizer-state"}
