import pytest

from support.migration import assert_rewrites, assert_same_numbers, assert_untouched, migrate

ONLY_SCOPE = {"select": "init-scope"}


def test_comments_blank_lines_and_alignment_move_with_the_links():
    assert_rewrites(
        """
        class Net(chainer.Chain):
            def __init__(self):
                super(Net, self).__init__(  # layers
                    # encoder
                    a=L.Linear(3, 4,
                               nobias=True),  # 3 -> 4

                    b = L.Linear(
                        4, 2),
                    # c=L.Linear(2, 2),
                )
                self.add_link('d', L.Linear(2, 2))  # head
                self.size = 2
        """,
        """
        class Net(chainer.Chain):
            def __init__(self):
                super(Net, self).__init__()
                with self.init_scope():  # layers
                    # encoder
                    self.a = L.Linear(3, 4,
                                      nobias=True)  # 3 -> 4

                    self.b = L.Linear(
                        4, 2)
                    # c=L.Linear(2, 2),
                    self.d = L.Linear(2, 2)  # head
                self.size = 2
        """,
        **ONLY_SCOPE,
    )


def test_tabs_and_another_name_for_self():
    source = "import chainer\nclass N(chainer.Chain):\n\tdef __init__(me):\n\t\t{}\n"
    migrated = migrate(source.format("chainer.Chain.__init__(me, a=chainer.Link())"), **ONLY_SCOPE)
    after = "chainer.Chain.__init__(me)\n\t\twith me.init_scope():\n\t\t\tme.a = chainer.Link()"
    assert migrated.text == source.format(after)


@pytest.mark.parametrize(
    "statement",
    [
        "super().__init__(a=L.Linear(1, 1), **links)",
        "super().__init__(__hidden=L.Linear(1, 1))",
        "super().__init__(a=self.build())",
        "self.add_link('l%d' % 1, L.Linear(1, 1))",
        "self.add_link('lambda', L.Linear(1, 1))",
        "self.add_link('a-b', L.Linear(1, 1))",
        "if links: self.add_link('a', L.Linear(1, 1))",
        "chainer.ChainList().add_link(L.Linear(1, 1))",
        "Registry().add_link('a', L.Linear(1, 1))",
    ],
)
def test_what_an_assignment_cannot_say_is_kept(statement):
    assert_untouched(
        f"""
        class Registry(object):
            def add_link(self, name, link):
                pass

        class Net(chainer.Chain):
            def __init__(self, **links):
                {statement}

            def build(self):
                self.frozen = L.Linear(1, 1)
                return L.Linear(1, 1)
        """,
        **ONLY_SCOPE,
    )


@pytest.mark.parametrize("target", [2, 7])
def test_parameters_keep_their_shape_dtype_and_draws(target):
    migrated = assert_same_numbers(
        """
        class Gate(chainer.Link):
            def __init__(self, n):
                super(Gate, self).__init__(W=(n, n), b=n, half=((n, 1), np.float16))
                self.add_param('u', (2, n), initializer=initializers.Normal(1))
                self.add_param('d', n, np.float64)
                self.add_param('e', n, np.float64, initializers.Uniform(1))

        net = chainer.Chain(second=Gate(2), first=L.Linear(2, 2))
        net.add_link('third', Gate(1))
        show({n: [p.data, str(p.data.dtype)] for n, p in net.namedparams()})
        """,
        target=target,
    )
    assert "add_" not in migrated.text


def test_data_is_renamed_through_calls_attributes_and_containers():
    assert_rewrites(
        """
        def outputs(link, xs):
            for x in xs:
                yield {'y': link(x), 'x': x}

        total = 0
        for each in outputs(L.Linear(2, 2), [np.ones(2)]):
            total += each['y']
            print(each['y'].data, each['x'].data)
        x = np.ones(3)
        x.data
        x = Variable(x)
        x.data.data, total.data
        """,
        """
        def outputs(link, xs):
            for x in xs:
                yield {'y': link(x), 'x': x}

        total = 0
        for each in outputs(L.Linear(2, 2), [np.ones(2)]):
            total += each['y']
            print(each['y'].array, each['x'].data)
        x = np.ones(3)
        x.data
        x = Variable(x)
        x.array.data, total.array
        """,
        select="data-to-array",
    )


@pytest.mark.parametrize(
    "body",
    [
        "def size(x):\n    return x.data.size\n",
        "def size(x):\n    return x.data\nsize(Variable(randn(1))), size(np.ma.ones(1))\n",
        "def size(x):\n    return x.data\nsize(Variable(randn(1))), library.run(size)\n",
        "x = Variable(randn(1))\nfor _ in range(2):\n    x.data\n    x = load()\n",
        "x = Variable(randn(1))\ntry:\n    x = load()\n    x = F.relu(x)\nexcept E:\n    x.data\n",
        "x = Variable(randn(1))\ndef swap():\n    global x\n    x = load()\nswap()\nx.data\n",
        "for _ in y:\n    x = load()\n    if x:\n        break\n    x = F.relu(x)\nx.data\n",
        "import torch\ntorch.ones(1).data\n",
    ],
)
def test_data_of_anything_else_is_kept(body):
    assert_untouched(body, select="data-to-array")


def test_target_2_has_no_array():
    assert_untouched("Variable(randn(1)).data\n", target=2)


@pytest.mark.parametrize(
    ("setup", "shape", "parameter"),
    [
        ("n_types = 4", "(3, n_types)", "shape=(3, n_types)"),
        ("k = np.float16", "(3, k)", "initializers.NaN(k), 3"),
        ("from settings import k", "((3, 2), k)", "initializers.NaN(k), (3, 2)"),
    ],
)
def test_a_dtype_is_told_from_a_size_by_its_value(setup, shape, parameter):
    source = f"import chainer\nimport numpy as np\n{setup}\nlink = chainer.Link(W={shape})\n"
    assert migrate(source, from_chainer=1, **ONLY_SCOPE).text.endswith(f"{parameter})\n")


def test_what_may_be_a_size_or_a_dtype_is_kept():
    assert_untouched("from settings import k\nlink = chainer.Link(W=(3, k))\n", **ONLY_SCOPE)


def test_an_argument_that_assigns_to_the_link_is_kept_whatever_the_link_is_called():
    assert_untouched(
        """
        class Net(chainer.Chain):
            def __init__(this):
                super(Net, this).__init__(a=this.make())

            def make(this):
                this.last = L.Linear(2, 2)
                return this.last

        net = Net()
        net.add_link('b', net.make())
        """,
        **ONLY_SCOPE,
    )
