import pytest

from support.migration import assert_same_numbers, assert_untouched, migrate_body

PROGRAMS = {
    "len": """
        import pickle

        class Net(chainer.Chain):
            def __call__(self, x):
                return len(x)

        x, layer = Variable(randn(4, 3)), L.Linear(3, 2)
        lost = pickle.loads(pickle.dumps(x))
        show(len(x), len(F.sum(x)), len(x + 1), [len(each) for each in (x, x.data, [x])],
             list(map(len, [x, x[0]])), len(lost), lost.data, Net()(eval('x')), len(layer.W))
    """,
    "str": """
        x, W = Variable(randn(2), name='input'), L.Linear(2, 2).W
        show(str(x), str(W), '%s and %s' % (x, W), '{}'.format(x), f'{W}', str(x.data.shape))
    """,
    "hashing": """
        layer = L.Linear(2, 2)
        seen, rates = set(), {}
        for param in [layer.W, layer.b, layer.W]:
            seen.add(param)
            rates[param] = rates.get(param, 0) + 1
        show(len(seen), rates[layer.W], layer.b in seen)
    """,
    "hashing-by-lookup": """
        import collections
        sizes = collections.defaultdict(list)
        for param in L.Linear(2, 3).params():
            sizes[param].append(len(param))
        show(sorted(sizes.values()))
    """,
    "root-gradient": """
        x = Variable(randn(2, 2))
        loss = F.sum(x * x)
        loss.backward(retain_grad=True)
        y = x * 3
        y.grad = randn(2, 2)
        for _ in range(2):
            y.backward()
        show(loss.grad, x.grad)
    """,
    "saved-gradient": """
        layer = L.Linear(2, 2)
        layer.zerograds()
        grads = [layer.W.grad, layer.b.grad]
        F.sum(layer(randn(3, 2))).backward()
        show(grads)
    """,
    "gradient-kept-by-a-constructor": """
        class Watcher(object):
            def __init__(self, param):
                self.grad_array = param.grad

        layer = L.Linear(2, 2)
        layer.zerograds()
        watcher = Watcher(layer.W)
        F.sum(layer(randn(3, 2))).backward()
        show(watcher.grad_array)
    """,
    "writable-gradient": """
        x = Variable(randn(3))
        F.sum(x).backward()
        x.zerograd()
        show(x.grad)
    """,
}


@pytest.mark.parametrize("target", [2, 7])
@pytest.mark.parametrize("name", PROGRAMS)
def test_same_numbers(name, target):
    assert assert_same_numbers(PROGRAMS[name], target=target).manual == []


RULES = "len-of-variable str-of-variable variable-keys gradient-arrays graph-inputs"


@pytest.mark.parametrize(
    "body",
    [
        "n = len(randn(2)), len([F.relu(x)]), len(F.relu(x).data), len(unknown)",
        "def join(xs):\n    return F.concat(xs) / len(xs)",
        "print(F.sum(x), {id(F.relu(x)): 1}, {'h': F.relu(x)})",
        "y = F.relu(x)\ny.grad = g\ny.backward()\nprint(x.grad)",
        "loss = F.sum(x)\nloss.backward()\ng = F.relu(x).grad\nprint(g)",
        "g = F.relu(x).grad.copy()\nF.sum(x).backward()\nprint(g)",
        "print(y.creator.inputs[0].shape, request.inputs[0].data)",
    ],
)
def test_untouched(body):
    assert_untouched(body + "\n", select=RULES)


@pytest.mark.parametrize(
    ("body", "rule", "options"),
    [
        ("h = y.creator.inputs[0].data", "graph-inputs", {}),
        ("f = y.creator\nfor v in f.inputs:\n    print(v.grad)", "graph-inputs", {}),
        ("h = F.relu(x)\nh.data[0] = 0", "edits-before-backward", {}),
        ("h = F.tanh(x)\nh.data = h.data * 2", "edits-before-backward", {}),
        ("y = x * x\nx.data = z\ny.backward()", "edits-before-backward", {"target": 2}),
        ("seen = {F.relu(x)}", "variable-keys", {"plain": True}),
        ("h = F.tanh(x)\nh.data[0] = 0", None, {}),
        ("h = F.relu(x) * 1\nh.data[0] = 0", None, {}),
    ],
)
def test_reported(body, rule, options):
    assert migrate_body(body + "\n", **options).manual == [rule] * bool(rule)
