import textwrap

import pytest

from support import oracle
from support.migration import (
    assert_rewrites,
    assert_same_numbers,
    assert_untouched,
    migrate,
    migrate_body,
)

ONLY = {
    "select": "numpy-names numpy-calls numpy-indices numpy-pickles one-element-arrays "
    "argsort-ties ragged-arrays scalar-promotion"
}

PROGRAMS = {
    "names": """
        from numpy import product, float as real, int
        xp = chainer.cuda.get_array_module(randn(1))
        show(product([2, 3]), real("1.5"), int(2.5), np.zeros(1, xp.int).dtype.name, xp.Inf > 0,
             np.alltrue([1, 0]), np.math.factorial(4), np.NINF < 0, np.alen([1]), np.float_(2))
    """,
    "star import": """
        from numpy import *
        show(max(-3, 0), min([4], [2]), product([2, 3]), float(2))
    """,
    "calls": """
        x = randn(2, 3)
        raw = np.fromstring(x.tostring(), dtype=np.float32)
        raw += 1
        show(raw, np.asscalar(x.sum() * 2), np.asfarray([1]), np.in1d([[1], [2]], [2]),
             x.ptp(axis=0), np.trapz(raw), np.array([1], "f", copy=False),
             np.array([1], copy=False, ndmin=2), np.vstack(r for r in x), np.hstack(map(abs, x)),
             np.stack((r for r in x), axis=1))
    """,
    "a shape by keyword": """
        x = randn(2, 3)
        xp = chainer.cuda.get_array_module(x)
        show(np.reshape(x, newshape=(1,) + x.shape), xp.reshape(x, order="F", newshape=6),
             np.reshape(newshape=-1, a=x))
    """,
    "the sum of a generator": """
        x, pixels = randn(2, 3), np.full(3, 200, np.uint8)
        show(np.sum(row for row in x), np.sum(pixel for pixel in pixels), np.sum(pixels))
    """,
    "exceptions": """
        from numpy import ComplexWarning
        show(ComplexWarning.__name__, np.VisibleDeprecationWarning.__name__)
    """,
    "lists as indices": """
        x = randn(3, 3)
        index = [slice(None)] * x.ndim
        index[1] = 0
        rows = np.arange(2)
        show(x[index], x[[rows, [2, 0]]], x[[0, 2]])
    """,
    "one element": """
        y = F.sigmoid(L.Linear(3, 1)(randn(1, 3)))
        chosen = np.random.choice(5, 1)
        state = {}
        state["f"] = np.ones(1)
        show(float(state["f"]))
        show(float(y.data), float(y.data[0]), int(y.data.argmax(axis=1)), int(chosen),
             int(np.where(np.arange(3) == 2)[0]), float(F.sum(y, axis=1).data))
    """,
    "one element of unknown shape": """
        class Critic(chainer.Chain):
            def __call__(self, x):
                h = F.reshape(self.fc(x), x.shape[:1] + (1,))
                return {'value': h * 2, 'greedy': F.argmax(h, axis=1)}

        out = Critic(fc=L.Linear(3, 1))(randn(1, 3))
        value, greedy = out['value'], out['greedy']
        show(float(value.data), float(value.data[0]), int(greedy.data), float(-1 * value.data),
             float(chainer.cuda.to_cpu(value.data)), float(np.exp(value.data) / 2),
             float(value.data.mean(axis=0)))
    """,
    "a loss with one axis": """
        loss = Variable(np.zeros(1, 'f'))
        for _ in range(2):
            loss += F.reshape(F.sum(randn(3)), (1,))
        show(float(loss.data))
    """,
    "a name or a backward does not make a loss": """
        cost_map = F.identity(Variable(np.ones((1, 1), 'f')))
        loss = F.identity(cost_map * 2)
        loss.backward()
        show(float(cost_map.data), float(loss.data))
    """,
    "a name does not make a total": """
        error_norm = randn(2, 3)
        y = L.Linear(3, 2)(error_norm / np.sqrt(2))
        show(y.data, y.dtype.name)
    """,
    "scalars that only look like integers": """
        x, bits = randn(2), 3
        results = [F.relu(x * (np.prod([1, 3]) * 2 ** (1 - bits)))]
        for alpha in np.arange(0, 1, step=0.5):
            results.append(F.relu(alpha * x))
        show([(y.data, y.dtype.name) for y in results])
    """,
    "a guard of something else": """
        if hasattr(json, "dumps"):
            show(np.float(2))
    """,
    "the array module under another name": """
        def zero(link):
            module = link.xp
            return module.zeros(1, module.int).dtype.name

        show(globals()["zero"](L.Linear(1, 1)))
    """,
    "one element stored": """
        def targets(q, rewards):
            table = np.array(q.data)
            for i in range(2):
                value = np.sign(rewards[i]) + 0.5
                table[i, 1] = value
            return table

        show(targets(L.Linear(3, 2)(randn(2, 3)), np.ones(shape=(2, 1))))
    """,
    "one element passed to a method": """
        class Log(object):
            def add(self, reward, step):
                return step + float(reward)

        show(Log().add(np.ones(1), 3))
    """,
    "ties": """
        sentences = [[0] * n for n in np.random.randint(1, 6, 100)]
        lengths = np.array([len(words) for words in sentences])
        show(np.argsort([-len(words) for words in sentences]), lengths.argsort()[::-1])
    """,
    "ties of indices and distances": """
        def cdist(a, b):
            return np.sqrt(((a[:, None] - b) ** 2).sum(axis=2))

        rows, columns = np.nonzero(randn(20, 20) > 0)
        grid = np.indices((8, 8)).reshape(2, -1).T.astype('f')
        show(np.argsort(columns), np.argsort(cdist(grid, grid))[:, 1:5])
    """,
    "ragged": """
        first = np.array([1, 2, 3], np.int32)
        show([len(row) for row in np.array([first, np.array([4], np.int32)])])
    """,
    "promotion": """
        class Net(chainer.Link):
            def __init__(self, width):
                super(Net, self).__init__()
                self.scale = 1 / np.sqrt(width)

            def __call__(self, x):
                return F.relu(x * self.scale)

        x, t = randn(2, 3), np.array([1, -1])
        results = [L.Linear(3, 2)(x / np.sqrt(2)), Net(3)(x), F.relu(x / np.prod(x.shape))]
        results += [F.relu(x / max(1, (t != -1).sum())), F.relu(np.maximum(x, np.log(2)))]
        for alpha in np.linspace(0, 1, 2):
            results.append(F.relu(alpha * x + (1 - alpha) * x[::-1]))
        show([(y.data, y.dtype.name) for y in results])
    """,
}


@pytest.mark.parametrize("target", [7, 2])
@pytest.mark.parametrize("name", PROGRAMS)
def test_prints_what_it_printed(name, target):
    assert assert_same_numbers(PROGRAMS[name], target=target).manual == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a = np.zeros(3, np.bool)", "a = np.zeros(3, bool)"),
        ("a = np.reshape(b, newshape=(1, -1))", "a = np.reshape(b, (1, -1))"),
        ("a = np.sum(c.size for c in b)", "a = sum(c.size for c in b)"),
        ("a = np.asscalar(b + c)", "a = (b + c).item()"),
        ("a = b.astype('f') * np.sqrt(2)", "a = b.astype('f') * math.sqrt(2)"),
        ("a = F.relu(b / np.log(2))", "a = F.relu(b / float(np.log(2)))"),
        ("a = b[np.floor(c):]", "a = b[int(np.floor(c)):]"),
        ("a = np.zeros((len(b) / 2, 3))", "a = np.zeros((int(len(b) / 2), 3))"),
        ("a = np.linspace(0, 1, 1e3)", "a = np.linspace(0, 1, int(1e3))"),
        ("a = np.load('mean.pkl')", "a = np.load('mean.pkl', allow_pickle=True)"),
        ("a = np.load(b)[()]", "a = np.load(b, allow_pickle=True)[()]"),
        ("np.save(a, {})\nnp.load(a)", "np.save(a, {})\nnp.load(a, allow_pickle=True)"),
    ],
)
def test_the_edit(before, after):
    assert_rewrites(before + "\n", after + "\n", from_python=3, **ONLY)


@pytest.mark.parametrize(
    "body",
    [
        "a = np.float32(1), np.int_, np.bool_, settings.float",
        "a = np.reshape(b, 2, order='F'), np.sum([c for c in b]), sum(c for c in b)",
        "a = Variable(b) / np.sqrt(2)",
        "a = np.argsort(-randn(9)), np.argsort(np.random.permutation(9)), np.argsort(b)",
        "a = np.argsort([len(c) for c in b], kind='mergesort')",
        "a = np.zeros((2, 1))\na[0] = np.ones(1)\nb = {}\nb[0] = np.ones(1)",
        "import math\na = np.zeros((math.ceil(b), 2 * math.floor(c)))",
        "a = initializers.HeNormal(1 / np.sqrt(2))",
        "a = F.relu((b / np.sqrt(2)).astype('f'))",
        "a = Variable(np.random.randn(3) / np.sqrt(3))",
        "a = F.relu(b / np.sqrt(c))",
        "a = randn(3)\na /= np.sqrt(2)",
        "print(b / np.sqrt(2))",
        "def bits(y, t):\n    return F.softmax_cross_entropy(y, t).data / np.log(2)",
        "a = float(F.mean_squared_error(L.Linear(2, 2)(b), c).data)",
        "def total(y):\n    return F.sum(y) / 2 + F.hinge(y, t)\na = total(b)\nfloat(a.data)",
        "t = Variable(c)\nint(t.data[0])",
        "value = F.sum(b) * weight + F.identity(c)\nfloat(value.data)",
        "class Types:\n    float = 1\nxp = Types\nxp.float",
        "np.load(args.pkl), np.argsort(bincount)",
        "a = L.Classifier(b)\nfloat(a(c, d).data), float(a.accuracy.data)",
        "class Box(object):\n    array = '1'\nfloat(Box().array)",
        "a = float(L.Linear(2, 2)(b).data[0, 0]), int(np.random.choice(3)), float(b.data)",
        "a = [float(r) for r in (0.5, L.Linear(2, 2)(b)) if not isinstance(r, Variable)]",
        "a = randn(3)[[0, 1]], {0.5: 1}[0.5], b[len(b) // 2:]",
        "a = np.load('mean.npy'), np.fromstring(b, sep=' '), np.array(b, copy=True)",
        "a = np.array([[1, 2], [3, 4]]), np.array([b, [1]])",
        "a = np.array([[float(v) for v in line.split()] for line in b])",
        "from xml.etree import ElementTree\na = ElementTree.tostring(b)",
    ],
)
def test_leaves_alone(body):
    assert_untouched(body + "\n", from_python=3, **ONLY)


def test_xp_may_come_from_the_backend():
    xp = "xp = chainer.backend.get_array_module(b)\n"
    before, after = "xp.reshape(b, newshape=xp.int(c))\n", "xp.reshape(b, int(c))\n"
    assert_rewrites(xp + before, xp + after, from_chainer=5, from_python=3, **ONLY)


def test_the_builtin_is_reached_where_its_name_is_taken():
    text = migrate("import chainer, numpy\ndef f(float):\n    return numpy.float(float)\n").text
    assert "builtins.float(float)" in text


def test_sentences_in_one_array_are_reported():
    body = """
        sentences = []
        for line in open(path):
            sentences.append([vocab[word] for word in line.split()])
        data = np.array(sentences)
    """
    assert migrate_body(body, plain=True, **ONLY).manual == ["ragged-arrays"]


def test_a_saved_dict_loads():
    body = """
        np.save("vocab.npy", {"a": 1})
        show(np.load("vocab.npy").item())
    """
    assert oracle.run("today", migrate(oracle.program(body)).files) == [{"a": 1}]


def test_a_number_too_large_for_float32_does_not_overflow():
    migrated = assert_same_numbers("""
        best = 1e100
        bound = 1e50
        x = randn(3)
        loss = F.sum(x).data
        show(float(best - loss), bool(loss < bound), (x * 1e40).tolist())
    """)
    assert migrated.text.count("np.float64(") == 2


def test_a_slice_that_is_a_range_keeps_its_floats():
    assert_untouched("np.r_[0:2.5:0.5], np.mgrid[0:1:0.25]\n")


def test_a_very_long_chain_of_assignments_is_migrated():
    chain = "".join(f"x{i + 1} = np.abs(x{i})\n" for i in range(2500))
    body = f"x0 = randn(2)\n{chain}F.relu(x2500 / np.sqrt(2))\n"
    assert migrate_body(body, **ONLY).text.endswith("F.relu(x2500 / math.sqrt(2))\n")


def test_a_row_that_a_loop_takes_from_a_layers_output_becomes_a_number():
    code = """
        values = chainer.cuda.to_cpu(L.Linear(2, 1)(randn(3, 2)).data)
        for index, (label, value) in enumerate(zip("abc", values)):
            show(index, float(value), float(values[index]))
        show([float(row) for row in values], [float(each) for each in [1, 2]])
    """
    assert assert_same_numbers(code, from_python=3).manual == []


def test_what_an_unknown_model_gives_in_an_inference_block_is_a_variable():
    code = """
        import chainer

        def act(model, state):
            with chainer.no_backprop_mode():
                return float(model(state).data)
    """
    migrated = migrate({"main.py": textwrap.dedent(code)}, select="one-element-arrays")
    assert "float(model(state).data.item())" in migrated.files["main.py"]
