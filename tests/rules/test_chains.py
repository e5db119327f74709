import random
import textwrap

import pytest

from support.migration import assert_rewrites, assert_same_numbers, migrate_body
from support.oracle import program

NET = """
class Net(chainer.Chain):
    def __init__(self):
        super(Net, self).__init__(z=L.Linear(3, 3), m=L.LSTM(3, 3), a=L.Linear(3, 3))

model = Net()
x = randn(2, 3)
"""


def same(body, **options):
    return assert_same_numbers(NET + textwrap.dedent(body), **options)


ORDER_SHOWS = [
    "for p in model.params():\n    p.data[...] = randn(*p.shape)\nshow(model.a.W.data)",
    "show(np.concatenate([p.data.ravel() for p in model.params()]))",
    "show(list(model.params())[0].data)",
    "show([name for name, _ in sorted(model.namedparams(), key=lambda pair: pair[1].size)])",
    "ps = list(model.params())\nshow(len(ps), ps[0].data)",
    "h = x\nfor layer in model.children():\n    h = layer(h)\nshow(h.data)",
    "show([name for name, _ in model.namedlinks(skipself=True)])",
    "show([i for i, link in enumerate(model.links()) if link is model.a])",
    "show(list(dict(model.namedparams())))",
    "i = 0\nfor p in model.params():\n    p.data[...] = i\n    i += 1\nshow(model.a.b.data)",
    "for p in model.params():\n    last = p\nshow(last.data)",
    "for p in model.params():\n    p.data += 1\nshow(p.data)",
    "other = chainer.Chain(a=L.Linear(3, 3))\n"
    "for p, q in zip(other.params(), model.params()):\n    p.copydata(q)\nshow(other.a.W.data)",
    "out = randn(3)\nfor p in model.params():\n    out[0] = p.data.sum()\nshow(out)",
    "out = 0\nfor p in model.params():\n    out *= 2\n    out += p.data.sum()\nshow(out)",
    "def first(things):\n    return next(iter(things))\nshow(first(model.params()).data)",
    "show(model._children[0], [name for name in model._children], model.a._params[-1])",
    "show([p.shape for p in eval('model').params()])",
    "sizes = {}\nfor name, p in model.namedparams():\n    sizes[name] = p.size\nshow(list(sizes))",
    "found = {}\ndef visit(path, link):\n    found[path] = link\n"
    "    if isinstance(link, chainer.Chain):\n        for name in link._children:\n"
    "            visit(path + name, link[name])\nvisit('', model)\nshow(list(found))",
    "def note(table, name):\n    table[name] = 1\nseen = {}\n"
    "for name, _ in model.namedparams():\n    note(seen, name)\nshow(list(seen))",
    "class Filler:\n    n = 0\n    def fill(self, p):\n        self.n += 1\n"
    "        p.data[...] = self.n\nfiller = Filler()\n"
    "for p in model.params():\n    filler.fill(p)\nshow(model.a.b.data)",
    "n = 0\ndef fill(p):\n    global n\n    n += 1\n    p.data[...] = n\n"
    "for p in model.params():\n    fill(p)\nshow(model.a.b.data)",
]


@pytest.mark.parametrize("body", ORDER_SHOWS)
def test_registration_order_is_kept_where_it_shows(body):
    assert same(body).manual == []


ORDER_IS_HIDDEN = [
    "show(sum(p.data.size for p in model.params()))",
    "show([name for name, _ in sorted(model.namedparams(), key=lambda pair: pair[0])])",
    "total = 0\nfor p in model.params():\n    n = float(abs(p.data).sum())\n"
    "    total += n\nshow(total)",
    "for p in model.params():\n    p.data *= 2\nshow(model.a.W.data)",
    "sizes = {}\nfor name, p in model.namedparams():\n    sizes[name] = p.size\n"
    "show(sizes['/a/W'], '/a/b' in sizes)",
    "def decay(p):\n    p.data -= p.data / 2\n"
    "for p in model.params():\n    decay(p)\nshow(model.a.W.data)",
    "table = dict(model.namedparams())\nshow(table['/a/W'].data)",
    "twin = Net()\nfor p, q in zip(twin.params(), model.params()):\n    p.data[...] = q.data\n"
    "show(twin.z.W.data)",
    "def norm(arrays):\n    return sum(float((a * a).sum()) for a in arrays)\n"
    "show(norm([p.data for p in model.params()]))",
    "show([link.W.data for link in chainer.ChainList(L.Linear(1, 2), L.Linear(2, 1)).children()])",
    "W, b = model.a.params()\nshow(W.data, 'a' in model._children, len(model._children))",
]


@pytest.mark.parametrize("body", ORDER_IS_HIDDEN)
def test_a_walk_that_ignores_order_needs_no_shim(body):
    assert "v1." not in same(body).text


def test_python_2_registered_keywords_in_the_order_of_a_dict():
    generator = random.Random(0)
    names = [f"{stem}{n}" for stem in ("l", "conv", "bn_") for n in range(12)]
    built_in = [
        "L.LSTM(1, 1)",
        "L.StatefulGRU(1, 1)",
        "L.Highway(1)",
        "L.StatefulPeepholeLSTM(1, 1)",
    ]
    body = "models = []\n"
    for index in range(6):
        chosen = generator.sample(names, generator.randint(2, 25))
        links = ", ".join(f"{name}=L.Linear(1, 1, nobias=True)" for name in chosen)
        body += textwrap.dedent(f"""
            class Bound{index}(chainer.Chain):
                def __init__(self):
                    super(Bound{index}, self).__init__({links})
                    self.add_link('a', {built_in[index % 4]})
            class Unbound{index}(chainer.Chain):
                def __init__(self):
                    chainer.Chain.__init__(self, {links})
            named = chainer.Chain({links})
            models += [Bound{index}(), Unbound{index}(), named, chainer.FunctionSet({links})]
        """)
    body += "show([[path for path, _ in model.namedparams()] for model in models])"
    assert assert_same_numbers(body, reference="1.24-py2", from_python=2).manual == []


def test_a_variable_with_hidden_arguments_put_over_a_parameter_is_reported():
    body = "link = L.Linear(3, 2)\nlink.W = Variable(*given)\n"
    assert migrate_body(body, select="assigned-params").manual == ["assigned-params"]


def test_python_2_order_that_cannot_be_told_is_reported():
    body = "model = chainer.Chain(**links)\nfirst = next(model.params())\n"
    assert migrate_body(body, from_python=2).manual == ["construction-order"]
    assert migrate_body(body, from_python=3).manual == []


@pytest.mark.parametrize("target", [2, 7])
def test_lazy_weights_are_missing_at_first_and_then_come_last(target):
    assert_same_numbers(
        """
        model = chainer.Chain(up=L.Deconvolution2D(None, 2, 1), out=L.LSTM(None, 2))
        before = sum(p.size for p in model.params()), hasattr(model.up, 'W')
        model.out(F.reshape(model.up(randn(1, 3, 1, 1)), (1, 2)))
        show(before, [name for name, _ in model.namedparams()], model.up.has_uninitialized_params)
        """,
        target=target,
    )


LAZY_LINK = """
    class Lazy(chainer.Link):
        def __init__(self):
            super(Lazy, self).__init__()
            self.add_uninitialized_param('W')
            self.add_param('b', 2, initializer=initializers.One())

        def __call__(self, x):
            if self.has_uninitialized_params:
                self.add_param('W', (2, x.shape[1]), initializer=initializers.Normal())
            return F.sum(F.linear(x, self.W, self.b))

    link = Lazy()
    opt = optimizers.Adam()
    opt.setup(link)
    before = link.has_uninitialized_params
    for _ in range(2):
        opt.update(link, randn(2, 3))
"""


@pytest.mark.parametrize("options", [{}, {"plain": True}, {"target": 2}])
def test_own_lazy_link(options):
    migrated = assert_same_numbers(LAZY_LINK + "    show(before, link.W.data)", **options)
    assert migrated.manual == [] and "v1.add_" not in migrated.text


def test_own_lazy_link_whose_order_shows():
    assert_same_numbers(LAZY_LINK + "    show([p.data for p in link.params()])")


BEHAVIOURS = {
    "copyparams leaves statistics": """
        source, bn = L.BatchNormalization(3), L.BatchNormalization(3)
        source(x)
        bn.copyparams(source)
        show(bn.avg_mean)
    """,
    "copyparams draws nothing": """
        lazy = L.Linear(None, 3)
        lazy.copyparams(model.a)
        show(lazy.W.data, randn(1))
    """,
    "addgrads copies": """
        twin = Net()
        model.cleargrads()
        twin.zerograds()
        F.sum(twin.a(x)).backward()
        model.addgrads(twin)
        twin.zerograds()
        show(model.a.W.grad)
    """,
    "addgrad copies": """
        twin = Net()
        model.cleargrads()
        twin.zerograds()
        F.sum(twin.a(x)).backward()
        model.a.W.addgrad(twin.a.W)
        twin.zerograds()
        show(model.a.W.grad)
    """,
    "addgrads fills a saved array": """
        twin = Net()
        model.zerograds()
        twin.zerograds()
        twin.a.W.grad[:] = randn(3, 3)
        total = model.a.W.grad
        model.addgrads(twin)
        show(total)
    """,
    "a copy is rebound alone": """
        twin = model.copy()
        twin.a.W.data = randn(3, 3)
        twin.z.W.data += 1
        show(model.a.W.data, model.z.W.data)
    """,
    "an assigned Variable is trained": """
        weight = Variable(randn(3, 3))
        model.a.W = weight
        model.z.b = Variable(randn(3), volatile='auto')
        opt = optimizers.SGD()
        opt.setup(model)
        opt.update(lambda: F.sum(model.a(model.z(x))))
        show(model.a.W.data, model.z.b.data, weight.grad)
    """,
    "an assigned array is used": "model.a.W = randn(3, 3)\nshow(model.a(x).data)",
    "device": """
        class Placed(chainer.Chain):
            def __init__(self, device):
                super(Placed, self).__init__(a=L.Linear(3, 3))
                self.device = device
        placed = Placed(-1)
        show(placed.device, getattr(placed, 'device'), placed._cpu)
    """,
    "forward": """
        class Doubled(L.Linear):
            def forward(self, x):
                return 2 * self(x)
        layer = Doubled(3, 2)
        show(layer(x).data, layer.forward(x).data)
    """,
    "append": """
        class Stack(chainer.ChainList):
            def append(self, size):
                self.add_link(L.Linear(size, size))
        stack = Stack()
        stack.append(2)
        show(stack[0].W.data)
    """,
    "overrides": """
        class Counted(chainer.Chain):
            def params(self):
                return super(Counted, self).params()
            def copy(self):
                return chainer.Chain.copy(self)
            def copyparams(self, link):
                super(Counted, self).copyparams(link)
        parent = chainer.ChainList(Counted(bn=L.BatchNormalization(3)))
        other = chainer.ChainList(Counted(bn=L.BatchNormalization(3)))
        parent[0].bn(x)
        other.copyparams(parent.copy())
        show(len(list(parent.params())), other[0].bn.avg_mean)
    """,
}


@pytest.mark.parametrize("target", [2, 7])
@pytest.mark.parametrize("case", BEHAVIOURS)
def test_links_behave_as_in_v1(case, target):
    assert same(BEHAVIOURS[case], target=target).manual == []


def test_a_chain_may_keep_its_own_forward():
    body = "class Net(chainer.Chain):\n    def forward(self, x):\n        return x.device\n"
    assert migrate_body(body).findings == []


FUNCTION_SET = """
    model = chainer.FunctionSet(z=F.Linear(3, 3))
    model.a = F.Linear(3, 2)
    opt = optimizers.SGD()
    opt.setup(model.collect_parameters())
    opt.update(lambda: F.sum(model.a(model.z(randn(2, 3)))))
"""


@pytest.mark.parametrize("options", [{}, {"plain": True}, {"target": 2}])
def test_function_set_trains_what_is_assigned_to_it(options):
    assert assert_same_numbers(FUNCTION_SET + "    show(model.a.W.data)", **options).manual == []


def test_function_set_members():
    assert_same_numbers(
        FUNCTION_SET
        + """
    import copy, pickle
    twin = pickle.loads(pickle.dumps(copy.deepcopy(model)))
    twin.z = F.Linear(3, 3)
    fresh = [array.copy() for array in twin.parameters]
    twin.copy_parameters_from(model.parameters)
    model.gradients = model.parameters = fresh
    show(twin.parameters, model.parameters, model.gradients)
        """
    )


def test_a_function_set_that_is_only_a_chain_becomes_one():
    assert_rewrites(
        "model = chainer.FunctionSet(a=F.Linear(3, 2))\n",
        "model = chainer.Chain()\nwith model.init_scope():\n    model.a = L.Linear(3, 2)\n",
    )


def test_function_set_imported_through_another_file():
    main = (
        "from names import FunctionSet\nm = FunctionSet()\nm.a = L.Linear(1, 1)\nshow(m.parameters)"
    )
    assert_same_numbers({"main.py": program(main), "names.py": "from chainer import FunctionSet\n"})


@pytest.mark.parametrize(
    ("body", "rule"),
    [
        ("chainer.Chain(repeat=L.Linear(1, 1))", "reserved-members"),
        ("chainer.Chain()._children.insert(0, 'a')", "link-internals"),
        (
            "class A(chainer.Chain):\n  def __getattr__(self, n):\n    return self.a",
            "link-overrides",
        ),
    ],
)
def test_reported(body, rule):
    assert migrate_body(body + "\n").manual == [rule]


def test_a_link_that_is_reordered_is_still_known_on_the_second_run():
    body = """
        model = chainer.Chain(rnn=L.LSTM(3, 3))
        half = model.rnn(randn(1, 3)) / len(range(2))
        show(half.data, np.concatenate([p.data.ravel() for p in model.params()]))
    """
    migrated = assert_same_numbers(body, reference="1.24-py2", from_python=2)
    assert "v1.reorder(L.LSTM" in migrated.text
