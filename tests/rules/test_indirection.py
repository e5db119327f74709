"""Changes that reach a program through a decorator, a lookup by name or a chain of targets."""

import pytest

from support.migration import (
    assert_rewrites,
    assert_same_numbers,
    assert_untouched,
    migrate,
    migrate_body,
)


def test_a_wrapper_gets_what_the_decorated_method_gets():
    assert_same_numbers(
        """
        def averaged(method):
            def wrapper(self, batch, weights):
                return method(self, batch, weights) / len(batch), len(weights)
            return wrapper

        class Judge:
            @averaged
            def score(self, x, weights):
                return sum(weights)

        show(Judge().score(Variable(randn(2, 3)), [1.0, 2.0]))
        """
    )


def test_a_function_that_is_looked_up_keeps_its_gradient():
    assert_same_numbers(
        """
        x = Variable(np.zeros((), 'f'))
        getattr(F, json.loads('"leaky_relu"'))(x).backward()
        show(x.grad)
        """
    )


def test_a_chained_assignment_flags_each_variable():
    assert_same_numbers(
        """
        x, t = Variable(randn(2)), Variable(randn(2))
        x.volatile = t.volatile = True
        show(F.relu(x).creator is None, F.relu(t).creator is None)
        """
    )


def test_a_chained_assignment_that_cannot_be_split_is_reported():
    source = "import chainer\nx = chainer.Variable(a)\nx.volatile = seen = True\n"
    assert migrate(source).manual == ["volatile"]


def test_only_a_sum_that_leaves_an_axis_needs_item():
    assert_rewrites(
        """
        def sums(y):
            return F.sum(y, axis=1), F.sum(y)
        rows, total = sums(L.Linear(3, 2)(x))
        show(float(rows.data), float(total.data))
        """,
        """
        def sums(y):
            return F.sum(y, axis=1), F.sum(y)
        rows, total = sums(L.Linear(3, 2)(x))
        show(float(rows.array.item()), float(total.array))
        """,
    )


def test_a_pickle_that_is_read_back_at_once_is_left_alone():
    assert_untouched("import pickle\ntwin = pickle.loads(pickle.dumps(L.Linear(2, 2)))\n")


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("Chain, links", "Chain, initializers, links"),
        ("links, Chain", "links, Chain, initializers"),
        ("links", "links\nfrom chainer import initializers"),
    ],
)
def test_a_new_import_joins_a_list_from_its_package(names, expected):
    migrated = migrate(f"from chainer import {names}\nlinks.Linear(2, 2, wscale=2)\n")
    assert migrated.text.startswith(f"from chainer import {expected}\n")


@pytest.mark.parametrize("use", ["F.dropout(self.l(x), train=flag)", "self.bn(x, test=flag)"])
def test_a_mode_parameter_is_not_taken_for_an_input_of_the_updater(use):
    body = f"""
        class Net(chainer.Chain):
            def __init__(self):
                super().__init__(l=L.Linear(2, 2), bn=L.BatchNormalization(2))

            def __call__(self, x, flag=True):
                return F.sum({use})

        optimizer = optimizers.SGD()
        optimizer.setup(Net())
        training.StandardUpdater(iterators.SerialIterator(randn(4, 2), 2), optimizer).update()
    """
    assert "training.StandardUpdater" in migrate_body(body).text
