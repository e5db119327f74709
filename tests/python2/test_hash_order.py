import pytest

from support.migration import assert_same_numbers, migrate_body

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
        "n = {}\nfor w in {'a': 1}:\n    n[w] = 1",
        "n = set(words)\nn.add('a')",
    ],
)
def test_an_order_that_cannot_be_worked_out_is_reported(body):
    migrated = migrate_body(f"{body}\nids = dict(zip(n, range(9)))\n", from_python=2)
    assert migrated.manual == ["hash-order"]
    assert "ordered" not in migrated.text
