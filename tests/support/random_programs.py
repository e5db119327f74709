"""Builds a small Chainer v1 program from a seed, out of the constructs that changed later."""

import random
import re
import textwrap

# How a program imports Chainer, and what that makes of the spellings used below.
IMPORTS = [
    ("import chainer\nimport chainer.functions as F\nimport chainer.links as L", {}),
    ("import chainer", {"F.": "chainer.functions.", "L.": "chainer.links."}),
    ("import chainer as ch\nfrom chainer import functions as F, links as L", {"chainer.": "ch."}),
    (
        "from chainer import Chain, ChainList, Variable, functions, links\n"
        "from chainer import datasets, initializers, iterators, optimizer, optimizers, training\n"
        "from chainer import dataset, no_backprop_mode",
        {"chainer.": "", "F.": "functions.", "L.": "links."},
    ),
]

# Every layer maps a batch of four features to another. `h` is its input and `@` its link.
DENSE = [
    "L.Linear(4, 4)",
    "L.Linear(None, 4)",
    "L.Linear(4, 4, 0.5)",
    "L.Linear(4, 4, 2, 0.1)",
    "L.Linear(4, 4, 1, 0, True)",
    "L.Linear(4, 4, bias=0.2, wscale=scale)",
    "L.Linear(4, 4, wscale=scale, initialW=np.eye(4, dtype='f'))",
    "L.Linear(4, 4, initialW=chainer.initializers.HeUniform())",
    "L.Linear(4, 4, **{'wscale': 0.3})",
    "F.Linear(4, 4, nobias=True)",
    "L.Maxout(4, 4, 2, 0.5)",
    "L.LayerNormalization(4, eps=0.01)",
]
CONVOLUTIONS = [
    "L.Convolution2D(1, 1, 3, 1, 1, scale, 0.1)",
    "L.Convolution2D(1, 1, 3, pad=1, use_cudnn=False)",
    "L.Convolution2D(None, 1, 3, pad=1, initialW=chainer.initializers.GlorotNormal())",
    "L.Deconvolution2D(1, 1, 3, 1, 1, wscale=0.5, bias=0.1)",
    "L.DilatedConvolution2D(1, 1, 3, 1, 2, 2, 2.0)",
    "L.ConvolutionND(2, 1, 1, 3, 1, 1)",
]
NORMALIZATIONS = [
    "L.BatchNormalization(4, 0.5)",
    "L.BatchNormalization(4, decay=0.3, eps=0.01)",
    "L.BatchNormalization(4, 0.5, use_beta=False, use_cudnn=False)",
]
LAYERS = [
    (DENSE, ["F.tanh(@(h))", "F.leaky_relu(@(h))", "F.elu(@(h), 0.5)", "F.sigmoid(@(h), False)"]),
    (DENSE, ["F.dropout(@(h), 0.2, TRAIN)", "@(F.dropout(h, train=TRAIN))", "F.dropout(@(h), .1)"]),
    (DENSE, ["h + @(h)", "@(h) * (20.0 / len(h))", "F.softmax(@(h), False)"]),
    (CONVOLUTIONS, ["F.reshape(@(F.reshape(h, (-1, 1, 2, 2))), h.data.shape)"]),
    (NORMALIZATIONS, ["@(h, test=not TRAIN)", "@(h, not TRAIN)", "@(h)"]),
    (NORMALIZATIONS, ["F.dropout(@(h, test=not TRAIN), ratio=0.1)"]),
    (["L.LSTM(4, 4)", "L.StatefulGRU(4, 4)", "L.StatefulPeepholeLSTM(4, 4)"], ["@(h) + @(h)"]),
    (["L.StatefulZoneoutLSTM(4, 4, 0.2, 0.3)"], ["@(h) * @(h)"]),
    (["L.StatelessLSTM(4, 4)"], ["@(h, h, h)[1]", "F.zoneout(h, @(None, None, h)[0], 0.3, TRAIN)"]),
    (["L.NStepGRU(2, 4, 4, 0.2, False)"], ["F.concat(@(None, [h[:1], h[1:]], TRAIN)[1], axis=0)"]),
    (["L.Bias(shape=(4,))", "L.Scale(W_shape=(4,), bias_term=True)", "L.Highway(4)"], ["@(h)"]),
    (["L.GRU(4)", "L.GRU(4, 4)"], ["@(h, h)", "@(Variable(np.ones_like(h.data), h.volatile), h)"]),
]

# The parameters of `__call__`, how it reads the mode, and how `run(x, t, train)` passes it.
MODES = [
    (", train=True", "train", "return model(x, t, train)"),
    (", test=False", "(not test)", "return model(x, t, test=not train)"),
    (", **options", "options.get('train', True)", "return model(x, t, train=train)"),
    ("", "self.train", "model.train = train\nloss = model(x, t)\nmodel.train = True\nreturn loss"),
]
LOSSES = [
    "F.softmax_cross_entropy(h, t)",
    "F.softmax_cross_entropy(h, t, False)",
    "F.softmax_cross_entropy(h, t, use_cudnn=False, normalize=False)",
    "F.sum(h * h) / len(h) + F.softmax_cross_entropy(h, t) / len(t.data)",
]
# None divides by the gradient's size alone, which would turn rounding into whole steps.
OPTIMIZERS = [
    "SGD(0.05)",
    "MomentumSGD(0.05)",
    "NesterovAG(lr=0.05)",
    "Adam(0.02, eps=0.01)",
    "AdaGrad(0.05, 0.1)",
    "RMSprop(eps=0.1)",
    "AdaDelta()",
]
HOOKS = [
    "WeightDecay(0.1)",
    "GradientHardClipping(-0.1, 0.1)",
    "GradientClipping(0.5)",
    "GradientNoise(0.01)",
    "Lasso(0.05)",
]
# A bias of 0 whose gradient is only rounding would take its sign, and so a whole step, from that.
OFF_ZERO = "for p in model.params():\n    p.data += 0.03"
BEFORE_TRAINING = [
    "",
    "for p in model.params():\n    p.data += np.random.uniform(-0.1, 0.1, p.data.shape)",
    "out.append([name for name, _ in model.namedparams()])",
    "out.append(sum(len(p) for p in model.params()))",
    "other = chainer.optimizers.SGD(0.01)\nother.setup(model)",
    "twin = Net()\nrun(Variable(xs), Variable(ts), True)\ntwin.copyparams(model)\n"
    "out.append(float(twin(Variable(xs), Variable(ts)).data))",
]
STEPS = [
    "opt.update(run, x, t, True)",
    "loss = run(x, t, True)\nmodel.cleargrads()\nloss.backward()\nopt.update()",
    "loss = run(x, t, True)\nmodel.zerograds()\nloss.backward()\nopt.update()",
    "loss = run(x, t, True)\nopt.zero_grads()\nloss.backward()\nopt.clip_grads(1)\nopt.update()",
    "loss = run(x, t, True)\nopt.zero_grads()\nloss.backward()\nopt.weight_decay(.1)\nopt.update()",
]
ITERATOR = "chainer.iterators.SerialIterator(chainer.datasets.TupleDataset(xs, ts), 5)"
LOOPS = [
    "for _ in range(4):\n    x, t = Variable(xs), Variable(ts)\nSTEP",
    f"batches = {ITERATOR}\nwhile batches.epoch < 3:\n"
    "    x, t = map(Variable, chainer.dataset.concat_examples(batches.next()))\nSTEP",
    f"updater = chainer.training.StandardUpdater({ITERATOR}, opt)\n"
    "chainer.training.Trainer(updater, (3, 'epoch'), out='.').run()",
    f"updater = chainer.training.StandardUpdater({ITERATOR}, opt)\n"
    "trainer = chainer.training.Trainer(updater, (2, 'epoch'), out='.')\n"
    f"held_out = {ITERATOR[:-1]}, repeat=False)\n"
    "trainer.extend(extensions.Evaluator(held_out, model))\n"
    "trainer.extend(extensions.LinearShift('eps', (0.2, 0.1), (0, 3)))\ntrainer.run()",
]
EVALUATIONS = [
    "loss = run(Variable(xs, volatile='on'), Variable(ts, volatile='on'), False)",
    "x = Variable(xs, True)\nt = Variable(ts, True)\nloss = run(x, t, False)",
    "x, t = Variable(xs), Variable(ts)\nx.volatile = t.volatile = True\nloss = run(x, t, False)",
    "def wrap(array, train):\n    return Variable(array, volatile=not train)\n"
    "loss = run(wrap(xs, False), wrap(ts, False), False)",
    "with no_backprop_mode():\n    loss = run(Variable(xs, 'auto'), Variable(ts, 'auto'), False)",
    "loss = run(Variable(xs), Variable(ts), False)",
]

# `M.ITSELF` is the module, however the program's imports spell it.
INDIRECTIONS = [
    "getattr({module}.ITSELF, '{name}')",
    "getattr({module}.ITSELF, setting('{name}'))",
    "{module}.__dict__[setting('{name}')]",
    "vars({module}.ITSELF)['{name}']",
    "operator.attrgetter(setting('{name}'))({module}.ITSELF)",
    "Holder({module}.ITSELF).module.{name}",
    "[module.{name} for module in ({module}.ITSELF,)][0]",
    "dict(key={module}.ITSELF)['key'].{name}",
    "eval('{module}.' + setting('{name}'))",
    "locate(setting('{path}.{name}'))",
    "importlib.import_module('{path}').{name}",
    "__import__('{path}', fromlist=['{name}']).{name}",
    "getattr(sys.modules['{path}'], setting('{name}'))",
    "functools.partial({module}.{name})",
]
PATHS = {
    "L": "chainer.links",
    "F": "chainer.functions",
    "extensions": "chainer.training.extensions",
}
HELPERS = """\
import functools
import importlib
import operator
import sys


def setting(text):
    return json.loads(json.dumps(text))


def locate(path):
    module, name = path.rsplit('.', 1)
    return getattr(importlib.import_module(module), name)


class Holder(object):
    def __init__(self, module):
        self.module = module


class Wrapper(object):
    def __init__(self, wrapped):
        self.__dict__['wrapped'] = wrapped

    def __getattr__(self, name):
        return getattr(self.wrapped, name)

    def __setattr__(self, name, value):
        setattr(self.wrapped, name, value)
"""

PROGRAM = """\
import json

import numpy as np
{imports}
from chainer.training import extensions

scale = 0.7


class Net(chainer.{base}):
    train = True

    def __init__(self):
{registration}

    def __call__(self, h, t{parameters}):
        for link in self.children():
            if hasattr(link, 'reset_state'):
                link.reset_state()
{forward}
        return {loss}


def run(x, t, train):
{run}


np.random.seed({seed})
xs = np.random.randn(8, 4).astype(np.float32)
ts = np.array([0, 1, 2, 3, -1, 1, 2, 0], dtype=np.int32)
model, out = Net(), []
opt = chainer.optimizers.{optimizer}
opt.setup(model)
{training}
{evaluation}
out.append([float(loss.data), loss.creator is None])
out.append(dict((name, float(abs(p.data).sum())) for name, p in model.namedparams()))
print(json.dumps([out, np.random.rand()]))
"""


def _registration(rng, links):
    """The base class, the body of `__init__`, and how each link is reached."""
    init = "super(Net, self).__init__"
    keywords = "".join(f"\n    {name}={link}," for name, link in links.items())
    pairs = ", ".join(f"('{name}', {link})" for name, link in links.items())
    added = "".join(f"\nself.add_link('{name}', {link})" for name, link in links.items())
    if rng.random() < 0.2:
        reached = [f"self[{index}]" for index in range(len(links))]
        return "ChainList", f"{init}({', '.join(links.values())})", reached
    styles = [
        f"{init}({keywords}\n)",
        f"{init}(){added}",
        f"layers = dict({keywords})\n{init}(**layers)",
        f"{init}()\nfor name, link in [{pairs}]:\n    self.add_link(name, link)",
    ]
    spelling = rng.choice(["self.{}", "self['{}']", "getattr(self, '{}')"])
    return "Chain", rng.choice(styles), [spelling.format(name) for name in links]


def _training(rng):
    hooks = [f"opt.add_hook(chainer.optimizer.{h})" for h in rng.sample(HOOKS, rng.randrange(3))]
    hooks += [OFF_ZERO] if any("Lasso" in hook for hook in hooks) else []
    loop = rng.choice(LOOPS).replace("STEP", _indent(rng.choice(STEPS), 1))
    return "\n".join([*hooks, rng.choice(BEFORE_TRAINING), loop])


def _indent(text, levels):
    return textwrap.indent(text, "    " * levels)


def _indirect(rng, text):
    """Reaches most of Chainer's classes and functions in a way that names none of them."""

    def hidden(use):
        module, name = use[1], use[2]
        path = PATHS.get(module, module).replace("chainer", "CHAINER")
        if rng.random() < 0.25:
            return use[0]
        return rng.choice(INDIRECTIONS).format(module=module, name=name, path=path) + "("

    modules = r"L|F|extensions|chainer\.(?:optimizers?|iterators|training|initializers)"
    text = re.sub(rf"\b({modules})\.(\w+)\(", hidden, text)
    if rng.random() < 0.3:
        text = text.replace("chainer.Variable(", "functools.partial(chainer.Variable)(")
    if rng.random() < 0.3:
        text = text.replace("opt.setup(model)", "opt = Wrapper(opt)\nopt.setup(model)")
    return text.replace("scale = 0.7\n", f"{HELPERS}\n\nscale = 0.7\n")


def random_program(seed, indirect=False):
    rng = random.Random(seed)
    layers = [[rng.choice(part) for part in kind] for kind in rng.sample(LAYERS, rng.randint(2, 4))]
    names = rng.sample(["zeta", "mid", "l10", "l2", "alpha"], len(layers))
    base, registration, reached = _registration(rng, {n: k for n, (k, _) in zip(names, layers)})
    parameters, mode, run = rng.choice(MODES)
    forward = "\n".join(f"h = {use.replace('@', link)}" for link, (_, use) in zip(reached, layers))
    text = PROGRAM.format(
        imports="IMPORTS",
        base=base,
        registration=_indent(registration, 2),
        parameters=parameters,
        forward=_indent(forward.replace("TRAIN", mode), 2),
        loss=rng.choice(LOSSES),
        run=_indent(run, 1),
        seed=seed,
        optimizer=rng.choice(OPTIMIZERS),
        training=_training(rng),
        evaluation=rng.choice(EVALUATIONS),
    )
    text = re.sub(r"\b(Variable|no_backprop_mode)\b", r"chainer.\1", text)
    imports, spellings = rng.choice(IMPORTS)
    if indirect:
        text = _indirect(rng, text)
    for usual, spelled in spellings.items():
        text = re.sub(rf"(?<!from )\b{re.escape(usual)}", spelled, text)
    return text.replace("IMPORTS", imports).replace(".ITSELF", "").replace("CHAINER", "chainer")
