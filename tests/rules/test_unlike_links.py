"""`copyparams` and `addgrads` between links that differ in their members or their float type."""

import pytest

from support.migration import assert_same_numbers, assert_untouched

PROGRAMS = {
    "a lazy parameter that the source lacks": """
        gated = chainer.Link(w=3)
        gated.add_uninitialized_param('gate')
        plain = chainer.Link(w=3)
        plain.w.data[:], plain.w.grad[:] = randn(2, 3)
        target, source = chainer.ChainList(gated), chainer.ChainList(plain)
        target.zerograds()
        target.copyparams(source)
        target.addgrads(source)
        show(gated.w.data, gated.w.grad, gated.has_uninitialized_params)
    """,
    "gradients for a layer that has not run": """
        master = chainer.Chain(out=L.Linear(None, 2))
        worker = chainer.Chain(out=L.Linear(None, 2))
        master.zerograds()
        worker.zerograds()
        F.sum(worker.out(randn(1, 3))).backward()
        master.addgrads(worker)
        show(randn(1), master.out(randn(1, 3)).data, master.out.W.grad, master.out.b.grad)
    """,
    "a child that the source holds unregistered": """
        student, teacher = chainer.Chain(head=L.Linear(None, 2)), chainer.Chain(top=L.Linear(3, 2))
        teacher.head = teacher.top
        student.copyparams(teacher)
        show(student.head.W.data, randn(1))
    """,
    "an override below the link": """
        class Halving(chainer.Chain):
            def addgrads(self, link):
                self.fc.b.grad += link.fc.b.grad / 2

        master, worker = [chainer.ChainList(Halving(fc=L.Linear(None, 2))) for _ in range(2)]
        master.zerograds()
        worker[0].fc.b.grad[:] = randn(2)
        master.addgrads(worker)
        show(master[0].fc.b.grad)
    """,
}
WIDER = [
    "master = chainer.Link(w=((3,), 'd'))",
    "master = chainer.Link()\nmaster.add_param('w', 3, np.float64)",
    "master = chainer.Link(w=3)\nmaster.w.data = master.w.data.astype(float)",
]
ADDING = """
worker = chainer.Link(w=3)
worker.w.grad[:] = randn(3)
master.w.grad = np.ones_like(master.w.data)
master.addgrads(worker)
worker.addgrads(master)
show(master.w.grad, worker.w.grad, master.w.grad.dtype.name, worker.w.grad.dtype.name)
"""


@pytest.mark.parametrize("target", [2, 7])
@pytest.mark.parametrize("case", PROGRAMS)
def test_members_that_differ(case, target):
    assert assert_same_numbers(PROGRAMS[case], target=target).manual == []


@pytest.mark.parametrize("master", WIDER)
def test_float_types_that_differ(master):
    assert assert_same_numbers(master + ADDING).manual == []


def test_like_links_need_no_shim():
    body = """
        a, b = L.Linear(3, 2), L.Linear(3, 2, initialW=initializers.Normal(dtype=np.float32))
        a.copyparams(b)
        a.addgrads(b)
        a.W.addgrad(b.W)
        mean = a.W.data.astype(np.float64).mean()
    """
    assert_untouched(body, select="link-copies")
