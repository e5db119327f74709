"""Builds a small program in the style of one of Chainer 2 to 6, from a seed.

A construct is its source, or `(first, last, source)` if only those releases have it.
"""

import random
import re
import textwrap

from support.random_programs import OFF_ZERO, OPTIMIZERS

IMPORTS = [
    ("import chainer\nimport chainer.functions as F\nimport chainer.links as L", {}),
    ("import chainer", {"F.": "chainer.functions.", "L.": "chainer.links."}),
    ("import chainer as ch\nfrom chainer import functions as F, links as L", {"chainer.": "ch."}),
]

# Every layer maps a batch of four features to another. `h` is its input and `@` its link.
DENSE = [
    "L.Linear(4, 4)",
    "L.Linear(4)",
    "L.Linear(None, 4, True)",
    "L.Linear(4, 4, initialW=chainer.initializers.GlorotUniform())",
    (6, 6, "L.Linear(4, 4, initialW=chainer.initializers.Orthogonal())"),
    "L.Maxout(4, 4, 2)",
    "L.LayerNormalization(4, eps=0.01)",
    (4, 6, "chainer.Sequential(L.Linear(4, 4), F.leaky_relu, L.BatchNormalization(4))"),
]
NORMALIZATIONS = [
    "L.BatchNormalization(4, 0.5)",
    "L.BatchNormalization(4, decay=0.3, eps=0.01)",
    "L.BatchNormalization(4, use_beta=False)",
    "Norm(4)",
    (3, 6, "L.BatchRenormalization(4, 2, 1, eps=0.01)"),
    (5, 6, "L.BatchNormalization(axis=0)"),
]
IMAGE = "F.reshape(@(h), (-1, 1, 2, 2))"
LAYERS = [
    (DENSE, ["F.tanh(@(h))", "F.leaky_relu(F.relu(h) - F.relu(@(h)))", "F.dropout(@(h), 0.2)"]),
    (DENSE, ["F.elu(F.relu(h) - F.relu(@(h)), 0.5)", (3, 6, "F.selu(F.relu(h) - F.relu(@(h)))")]),
    (DENSE, ["F.clip(F.relu(h) - F.relu(@(h)), 0.0, 1.0)", "@(h) * (5.0 / len(h))"]),
    (DENSE, [(2, 2, "F.Softmax(1)(@(h))"), (3, 4, "F.Tanh().apply((@(h),))[0]"), "h + @(h)"]),
    (DENSE, [(2, 2, "F.LeakyReLU(0.1)(@(h))"), "F.normalize(@(h) + 0.1, 0.01)"]),
    (DENSE, [(2, 4, f"F.reshape(keep_largest({IMAGE}), h.shape)"), "F.concat([@(h)])"]),
    (DENSE, [(3, 6, "Double().apply((@(h),))[0]"), "F.split_axis(@(h), 1, 1)[0]"]),
    (
        ["L.Convolution2D(1, 1, 3, 1, 1)", "L.Deconvolution2D(None, 1, 3, 1, 1, True)"],
        ["F.reshape(@(F.reshape(h, (-1, 1, 2, 2))), h.shape)"],
    ),
    (NORMALIZATIONS, ["@(h)", "F.dropout(@(h), ratio=0.1)"]),
    (NORMALIZATIONS, ["F.relu(@(h))"]),
    (["L.LSTM(4, 4)", "L.LSTM(4, 4, bias_init=None)", "L.GRU(4, 4)"], ["@(h) + @(h)"]),
    (
        ["L.NStepBiGRU(2, 4, 2, 0.2)", "L.NStepGRU(2, 4, 4, 0.2)"],
        ["F.concat(@(None, [h[:1], h[1:]])[1], axis=0)"],
    ),
    (
        [
            (3, 3, "L.NStepLSTM(1, 4, 4, 0.0, chainer.initializers.HeNormal())"),
            "L.NStepLSTM(1, 4, 4, 0.0)",
        ],
        ["F.concat(@(None, None, [h[:1], h[1:]])[2], axis=0)"],
    ),
]
# What a program defines above its model, by the name that it then uses.
DEFINITIONS = {
    "Norm(": ["class Norm(L.BatchNormalization):\n    pass", "Norm = L.BatchNormalization"],
    "Double(": [
        "class Double(chainer.FunctionNode):\n"
        "    def forward(self, inputs):\n        return inputs[0] * 2,\n\n"
        "    def backward(self, indexes, grads):\n        return grads[0] * 2,"
    ],
    "keep_largest(": [
        (
            first,
            last,
            f"def keep_largest(x):\n    pool = F.MaxPooling2D(2, 2)\n    y = {use}\n"
            "    return F.upsampling_2d(y, pool.indexes, pool.kh, pool.sy, outsize=(2, 2))",
        )
        for first, last, use in [(2, 2, "pool(x)"), (3, 4, "pool.apply((x,))[0]")]
    ],
}
LOSSES = [
    "F.softmax_cross_entropy(h, t)",
    "F.softmax_cross_entropy(h, t, False)",
    (2, 4, "F.SoftmaxCrossEntropy(False)(h, t)"),
    (2, 4, "F.sum(F.SoftmaxCrossEntropy(reduce='no')(h, t)) / len(t)"),
]
HOOKS = [
    "WeightDecay(0.1)",
    "GradientHardClipping(-0.1, 0.1)",
    "GradientClipping(0.5)",
    "Lasso(.05)",
]
BEFORE_TRAINING = [
    "",
    (2, 5, "model.device = -1\nout.append(model.device)"),
    "twin = Net()\ntwin(xs, ts)\nmodel(xs, ts)\ntwin.copyparams(model)\n"
    "with chainer.using_config('train', False):\n    out.append(float(twin(xs, ts).data))",
    "loss = model(xs, ts)\nmodel.cleargrads()\nloss.backward()\nout.append(loss.grad is None)",
]
STEPS = [
    "opt.update(model, x, t)",
    "loss = model(x, t)\nmodel.cleargrads()\nloss.backward()\nopt.update()",
]
DATA = "chainer.datasets.TupleDataset(xs, ts)"
ITERATOR = f"chainer.iterators.SerialIterator({DATA}, 5)"
ONE_PASS = f"chainer.iterators.SerialIterator({DATA}, 4, repeat=False)"
BATCH = "x, t = chainer.dataset.concat_examples(batch)"
TRAINER = (
    f"updater = chainer.training.StandardUpdater({ITERATOR}, opt, device=-1)\n"
    "trainer = chainer.training.Trainer(updater, (3, 'epoch'), out='.')\n"
)
LOOPS = [
    "for _ in range(4):\n    x, t = xs, ts\nSTEP",
    f"batches = {ITERATOR}\nwhile batches.epoch < 3:\n"
    f"    batch = batches.next()\n    {BATCH}\nSTEP",
    (
        2,
        5,
        f"batches = {ONE_PASS}\nfor _ in range(4):\n    batch = batches.next()\n    {BATCH}\nSTEP\n"
        "    if batches.is_new_epoch:\n        batches.epoch = 0",
    ),
    (
        4,
        6,
        f"batches = chainer.iterators.MultithreadIterator({DATA}, 5)\nfor _ in range(5):\n"
        f"    batch = batches.next()\n    {BATCH}\nSTEP",
    ),
    f"{TRAINER}trainer.run()\nout.append(opt.epoch)",
    (2, 5, f"{TRAINER}trainer.run()\nout.append(updater.device >= 0)"),
    f"{TRAINER}trainer.extend(extensions.Evaluator({ONE_PASS}, model))\n"
    "trainer.extend(extensions.LinearShift('eps', (0.2, 0.1), (0, 3)))\ntrainer.run()",
]

PROGRAM = """\
import json

import numpy as np
IMPORTS
from chainer.training import extensions

{definitions}


class Net(chainer.Chain):
    def __init__(self):
{registration}

    def {method}(self, h, t):
        for link in self.children():
            if hasattr(link, 'reset_state'):
                link.reset_state()
        h = F.identity(h)
{forward}
        return {loss}


np.random.seed({seed})
xs = np.random.randn(8, 4).astype(np.float32)
ts = np.array([0, 1, 2, 3, -1, 1, 2, 0], dtype=np.int32)
model, out = Net(), []
model(xs, ts)
opt = chainer.optimizers.{optimizer}
opt.setup(model)
{training}
with chainer.using_config('train', False), chainer.no_backprop_mode():
    out.append(float(model(xs, ts).data))
out.append(dict((name, float(abs(p.data).sum())) for name, p in model.namedparams()))
print(json.dumps([out, np.random.rand()]))
"""


class _Picker(random.Random):
    def pick(self, constructs, release):
        spans = [each if isinstance(each, tuple) else (2, 6, each) for each in constructs]
        return self.choice([source for first, last, source in spans if first <= release <= last])


def _registration(rng, links):
    init = "super(Net, self).__init__"
    assigned = "".join(f"\n    self.{name} = {link}" for name, link in links.items())
    keywords = "".join(f"\n    {name}={link}," for name, link in links.items())
    return rng.choice(
        [f"{init}()\nwith self.init_scope():{assigned}"] * 3 + [f"{init}({keywords}\n)"]
    )


def _training(rng, release):
    package = rng.pick(["optimizer", (4, 6, "optimizer_hooks")], release)
    hooks = [f"opt.add_hook(chainer.{package}.{h})" for h in rng.sample(HOOKS, rng.randrange(3))]
    hooks += [OFF_ZERO] if any("Lasso" in hook for hook in hooks) else []
    loop = rng.pick(LOOPS, release).replace("STEP", textwrap.indent(rng.choice(STEPS), "    "))
    return "\n".join([rng.pick(BEFORE_TRAINING, release), *hooks, loop])


def later_program(release, seed):
    rng = _Picker(f"{release} {seed}")
    kinds = rng.sample(LAYERS, rng.randint(2, 4))
    names = rng.sample(["zeta", "mid", "l10", "l2", "alpha"], len(kinds))
    links = {name: rng.pick(made, release) for name, (made, _) in zip(names, kinds)}
    uses = [rng.pick(use, release).replace("@", f"self.{n}") for n, (_, use) in zip(names, kinds)]
    used = " ".join([*links.values(), *uses])
    text = PROGRAM.format(
        definitions="\n\n\n".join(
            rng.pick(d, release) for n, d in DEFINITIONS.items() if n in used
        ),
        registration=textwrap.indent(_registration(rng, links), " " * 8),
        method=rng.pick(["__call__", (5, 6, "forward")], release),
        forward="\n".join(f"        h = {use}" for use in uses),
        loss=rng.pick(LOSSES, release),
        seed=seed,
        optimizer=rng.choice(OPTIMIZERS),
        training=_training(rng, release),
    )
    if release == 4 and "Sequential" in used:
        text = text.replace("twin.copyparams(model)\n", "")  # It raises on 4.5 itself.
    imports, spellings = rng.choice(IMPORTS)
    for usual, spelled in spellings.items():
        text = re.sub(rf"(?<!from )\b{re.escape(usual)}", spelled, text)
    return text.replace("IMPORTS", imports)
