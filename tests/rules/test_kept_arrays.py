"""Arrays and Variables that a program keeps from one call to the next."""

import pytest

from support.migration import assert_same_numbers, assert_untouched, migrate_body

KEEPERS = [
    "return {name: p.grad for name, p in model.namedparams()}['/W']",
    "return [p.grad.ravel() for p in model.params()][:]",
    "g = model.W.grad\n            return g",
    "kept.append(model.W.grad.T)",
    "store[len(store)] = model.W.grad",
]


@pytest.mark.parametrize("keeper", KEEPERS)
def test_a_gradient_that_a_helper_keeps_sees_later_passes(keeper):
    assert_same_numbers(f"""
        model, kept, store = L.Linear(2, 2, nobias=True), [], {{}}
        def take(model):
            {keeper}
        taken = []
        for x in randn(3, 1, 2):
            model.zerograds()
            F.sum(model(x)).backward()
            taken.append(take(model))
        show(taken, kept, [store[key] for key in sorted(store)])
    """)


def test_a_copy_or_a_norm_of_a_gradient_needs_no_shim():
    assert_untouched(
        """
        model = L.Linear(2, 2)
        def take(model):
            return [p.grad.copy() for p in sorted(model.params(), key=id)], model.W.grad.sum()
        model.zerograds()
        F.sum(model(randn(1, 2))).backward()
        take(model)
    """,
        select="gradient-arrays",
    )


@pytest.mark.parametrize("name", ["'data'", "field"])
def test_data_set_by_name_on_a_copy_leaves_the_original(name):
    assert_same_numbers(f"""
        link = L.Linear(2, 2)
        twin, field = link.copy(), 'data'
        setattr(twin.W, {name}, twin.W.data * 2)
        show(link.W.data, twin.W.data)
    """)


@pytest.mark.parametrize(
    "call", ["F.reshape(h, (1, 2))", "F.broadcast_to(h, (1, 2))", "F.cast(h, 'f')"]
)
def test_a_result_that_is_cut_off_leaves_its_input_in_the_graph(call):
    assert_same_numbers(f"""
        x = Variable(randn(1, 2))
        h = x * 3
        cut = {call}
        cut.creator = None
        F.sum(h * cut).backward()
        show(x.grad)
    """)


@pytest.mark.parametrize(
    "summing",
    [
        "total = 0\n        for _ in range(n):\n            total += loss.data",
        "total = 0.0\n        for _ in range(n):\n            total = total + loss.data * 2",
        "total = sum(loss.data for _ in range(n))",
        "meter = Meter()\n        for _ in range(n):\n            meter.add(loss)\n"
        "        total = meter.total",
    ],
)
def test_a_long_sum_of_losses_stays_float64(summing):
    assert_same_numbers(
        f"""
        class Meter:
            def __init__(self):
                self.total = 0
            def add(self, loss):
                self.total += loss.data
        loss, n = F.sum(Variable(randn(3)) ** 2), 100000
        {summing}
        show(float(total) / n)
    """,
        rtol=1e-6,
    )


def test_a_short_sum_and_a_sum_of_variables_are_left():
    body = """
        loss = F.sum(Variable(randn(3)))
        for epoch in range(10 ** 6):
            short = graph = 0
            plain = 0
            for _ in range(100):
                short += loss.data
                graph += loss
            while plain < 9:
                plain += float(loss.data)
    """
    assert not migrate_body(body, select="running-totals").findings
