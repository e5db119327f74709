import textwrap

import pytest

from support.migration import assert_same_numbers, assert_untouched, migrate, migrate_body

VOCABULARIES = """\
# coding: utf-8
import collections
import chainer
import numpy as np

letters = {letters}
words = [''.join(letters[i] for i in np.random.RandomState(n).randint(0, 6, 4)) for n in range(900)]
counts = collections.defaultdict(int)
for word in words:
    counts[word] += 1
ranked = [word for word, n in sorted(counts.items(), key=lambda (word, n): -n)]
pairs = collections.Counter(zip(words, range(30) * 30))
ids = dict((word, i) for i, word in enumerate(set(words)))
print [words.index(word) for word in ranked]
print [words.index(word) for (word, i), n in pairs.most_common(40)]
print [ids[word] for word in words]
"""


@pytest.mark.parametrize("letters", ["'a b c d é 語'.split()", "'abcdé語'.decode('utf-8')"])
def test_vocabularies_get_the_indices_of_python2(letters):
    source = VOCABULARIES.format(letters=letters)
    assert assert_same_numbers({"main.py": source}, reference="1.24-py2").manual == []


@pytest.mark.parametrize(
    "body",
    [
        "n = {}\nfor w in words:\n    n[w] = 1\ndel n['a']",
        "n = {}\nn.update({'a': 1})",
        "n = {1: 1, 2: 2, 3: 3, 4: 4, 5: 5, 6: 6, 7: 7, 8: 8}",
        "n = set(words)\nn.add('a')",
    ],
)
def test_an_order_that_cannot_be_worked_out_is_reported(body):
    migrated = migrate_body(f"{body}\nids = dict(zip(n, range(9)))\n", from_python=2)
    assert migrated.manual == ["hash-order"]
    assert "ordered" not in migrated.text


TABLE = """
import collections
import random

names = ['item%d' % n for n in np.random.randint(0, 999, 40)]
rows = {}
for name in names:
    rows[name] = randn(3)
layer = L.Linear(3, 1)
"""
REACHING = {
    "a seeded shuffle of a set": """
        random.seed(3)
        order = list(set(names))
        random.shuffle(order)
        show(order)
    """,
    "sparse integers": """
        ids = set(int(name[4:]) * 8 for name in names)
        show(np.random.permutation(list(ids)))
    """,
    "draws in the inner loop of a comprehension": """
        show([(name, x) for name in rows for x in np.random.rand(2).tolist() if x])
    """,
    "a split": "keys = rows.keys()\nshow(keys[:30], keys[30:])",
    "keys that go with the rows of an array": """
        labels = []
        for name in rows:
            labels.append(name)
        scores = layer(np.array(rows.values())).data
        show(labels, scores)
    """,
    "steps of training": """
        opt = optimizers.SGD(0.1)
        opt.setup(layer)
        def step(x):
            opt.update(lambda: F.sum(layer(x[None]) ** 2))
        for name, x in rows.iteritems():
            step(x)
        show(layer.W.data)
    """,
    "links built in turn": """
        model = chainer.Chain()
        for name, size in {'word': 2, 'tag': 3, 'char': 4, 'pos': 1}.items():
            model.add_link(name, L.Linear(size, 1))
        show(model.word.W.data, model.pos.W.data)
    """,
    "through a method and an attribute": """
        class Corpus(object):
            def __init__(self, table):
                self.examples = [x for _, x in table.items()]
            def batch(self, i):
                return self.examples[i:i + 2]
        show(Corpus(rows).batch(4))
    """,
    "unzipped": "keys, xs = zip(*rows.items())\nshow(F.stack(xs).data)",
    "through another dict": """
        twice = dict((name * 2, 1) for name in rows)
        show(next(iter(twice)), collections.OrderedDict(twice).keys()[:40])
    """,
    "a generator": """
        def examples():
            for x in rows.itervalues():
                yield x
        show(np.array(list(examples())))
    """,
    "a seeded sample of a set": "random.seed(3)\nshow(random.sample(set(names), 5))",
    "rows filled in turn": """
        table = np.zeros((len(rows), 3))
        for i, name in enumerate(rows):
            table[i] = rows[name]
        show(table)
    """,
    "the first few": """
        total, count = 0, 0
        for x in rows.values():
            total += x
            count += 1
            if count == 3:
                break
        show(total)
    """,
    "draws under map": "show(sum(map(lambda name: rows[name] * randn(1), rows)))",
    "a Huffman tree": """
        HSM = L.BinaryHierarchicalSoftmax
        counts = collections.Counter(np.random.randint(0, 20, 60).tolist())
        show(str(HSM.create_huffman_tree(counts)))
    """,
    "a vote": "votes = collections.Counter(names[:4])\nshow(max(votes, key=votes.get))",
    "a set of a lazy sequence": "show(list(set(map(str.upper, names)))[:9])",
}


@pytest.mark.parametrize("case", REACHING)
def test_an_order_that_reaches_the_results_is_kept(case):
    body = TABLE + textwrap.dedent(REACHING[case])
    migrated = assert_same_numbers(body, reference="1.24-py2", from_python=2)
    assert migrated.manual == []
    assert "py2.ordered" in migrated.text


def test_literals_of_each_length_that_is_replayed():
    entries = [[f"'k{n * size}': {n}" for n in range(size)] for size in range(1, 8)]
    body = "".join(f"out.append({{{', '.join(each)}}}.keys()[:7])\n" for each in entries)
    migrated = assert_same_numbers(
        f"out = []\n{body}show(out)", reference="1.24-py2", from_python=2
    )
    assert migrated.manual == []


@pytest.mark.parametrize(
    "body",
    [
        "import pickle\nx = np.array(pickle.load(f).values())",
        "seen = set()\nseen.add(word)\nnp.random.shuffle(list(seen))",
        "tree = L.BinaryHierarchicalSoftmax.create_huffman_tree(loaded)",
        "test = list(set(a) - set(b))[:100]",
        "rest = set(a).difference(b)\nx = np.array(list(rest))",
        "todo = {}\ntodo[a] = 1\nfirst = todo.popitem()",
    ],
)
def test_a_lost_order_that_reaches_the_results_is_reported(body):
    assert migrate_body(body + "\n", from_python=2).manual == ["hash-order"]


@pytest.mark.parametrize(
    "body",
    [
        "for name, x in rows.items():\n    print(name, x)",
        "total = sum(rows.values()), np.mean(rows.values()), np.array(rows.values()).max()",
        "x = np.array([rows[name] for name in sorted(rows)])",
        "keys = rows.keys()\nkeys.sort()\nfirst = keys[0]",
        "copy = dict(zip(rows.keys(), rows.values()))\nx = copy['a']",
        "kept = collections.OrderedDict()\nkept['a'] = 1\nx = np.array(kept.values())",
        "by_id = {i: w for i, w in enumerate(names)}\nx = np.array(by_id.values())",
        "for name, x in loaded.items():\n    getattr(layer, name).data = x",
    ],
)
def test_an_order_that_reaches_nothing_is_left_alone(body):
    assert_untouched(f"{TABLE}{body}\n", select="hash-order", from_python=2)


def test_an_unseeded_shuffle_leaves_no_order_to_keep():
    source = "import chainer, random\nids = list(set(x))\nrandom.shuffle(ids)\nprint ids[:5]\n"
    migrated = migrate(source, select="hash-order")
    assert migrated.findings == []


JSON = """
import collections, json
import chainer
import numpy as np

text = '{"rows": {%s}}' % ', '.join('"k%d": [%d]' % (n * 37, n) for n in range(30))
"""


def test_a_dict_from_json_is_ordered_as_it_is_read():
    body = """
        class Corpus(object):
            def __init__(self, rows):
                self.rows = rows
                self.names = rows.keys()
        corpus = Corpus(json.loads(text)['rows'])
        del corpus.rows['k37']
        print [int(name[1:]) for name in corpus.names[:9] + [name for name in corpus.rows]]
        print np.array(corpus.rows.values()).tolist()
        kept = json.loads(text, object_pairs_hook=collections.OrderedDict)
        print np.array(kept['rows'].values()).tolist() + json.loads(text)['rows']['k0']
    """
    migrated = assert_same_numbers({"main.py": JSON + textwrap.dedent(body)}, reference="1.24-py2")
    assert migrated.manual == []
    assert migrated.text.count("py2.ordered") == 1


@pytest.mark.parametrize(
    "body",
    [
        "rows['new'] = [1]",
        "def grow(table):\n    table.update(more)\ngrow(rows)",
        "for name, table in loaded.items():\n    table[name] = 1",
        "json.dump({'a': 1, 'b': 2}, f)",
        "rows = json.loads(text, object_hook=hook)",
        "if cached:\n    import pickle\n    rows = pickle.load(f)",
    ],
)
def test_a_dict_from_json_that_may_have_had_another_order_is_reported(body):
    source = f"{JSON}loaded = json.loads(text)\nrows = loaded['rows']\n{body}\n"
    migrated = migrate(source + "x = np.array(rows.values())\n", from_python=2)
    assert migrated.manual == ["hash-order"]
    assert "py2.ordered" not in migrated.text
