"""Each program runs on Python 2.7 and, migrated, on today's stack."""

import textwrap

import pytest

from support.migration import assert_same_numbers, migrate

PROGRAMS = {
    "division": """
        def ratio(a, b):
            return a / b

        def shrink(values, by):
            values[0] /= by
            return values

        def stages(labels, x):
            x = x.astype('f')
            exact = x / 2
            for _ in range(2):
                later = x / 2
                x = labels.data
            return exact, later, F.argmax(Variable(exact)).data / 2

        counts = np.arange(6)
        alias = counts
        counts /= 2
        rates = [10 ** e / 2 for e in range(-2, 2)]
        show(ratio(7, 2), ratio(-7, 2), ratio(7.0, 2), shrink([7], 2), shrink([7.0], 2), alias,
             rates, 2 ** -1 / 2, np.divide(np.arange(4), 2), ratio(7, 2) / 2, 7 / 2 * 2.0,
             stages(Variable(np.arange(4)), np.arange(4)))
    """,
    "quotients that only look floating": """
        class Box(object):
            def __init__(self, rng):
                self.size = rng.rand() * 1.0

        def load(dtype):
            return np.ones(2, dtype), np.arange(3)

        def half(values):
            return values.size / 2

        show(Box(np.random).size / 2, map(half, [np.ones(3)]), load(dtype='f')[1] / 2)
    """,
    "rounding": """
        import math
        def half(n):
            return n / 2
        show(round(2.5), round(-0.5), map(round, [0.5, 1.5]), round(7) / 2,
             half(math.floor(7.5)), half(7), math.ceil(2.5) / 2)
    """,
    "random": """
        import random
        from random import choice
        random.seed('experiment')
        order = range(10)
        random.shuffle(order)
        show(order, choice(order), random.randint(0, 99), random.Random(3).sample(order, 3))
    """,
    "sequences": """
        from itertools import imap, izip
        import itertools

        class Loader(object):
            def __init__(self):
                self.order = range(5)

        def mix(order):
            np.random.shuffle(order)

        loader = Loader()
        mix(loader.order)
        pairs = zip(xrange(3), 'abc')
        endless = imap(abs, itertools.count(-2))
        seen = []
        map(seen.append, [1, 2])
        draws = [x + randn(1) for x in map(randn, [1, 1])]
        table = {1: 2, 3: 4}
        for key in table.keys():
            del table[key]
        show(loader.order, pairs, len(pairs), endless.next(), seen, draws, table, range(2) + [5],
             list(izip([1], [2])), map(None, [1], [2, 3]), filter(str.isdigit, 'a1'),
             {1: 2}.iteritems().next(), {1: 2}.values()[0], filter(None, (0, 1)) + (2,),
             dict(sizes=map(abs, [-1])))
    """,
    "builtins": """
        import string, sys
        reload(sys)
        sys.setdefaultencoding('utf-8')
        words = ['bb', 'a', 'ccc']
        words.sort(lambda a, b: cmp(len(b), len(a)))
        open('settings.py', 'w').write('width = 3')
        execfile('settings.py')
        try:
            raise ValueError('why')
        except StandardError as error:
            reason = error.message
        show(words, sorted(words, cmp=cmp, key=len, reverse=True), width, reason, long(2.5),
             unichr(65), apply(max, (1, 2)), not {1: 2}.has_key(1), sys.maxint > 0,
             reduce(max, [1, 2]), string.join(string.split('a,b', ',')))
    """,
    "modules": """
        import cPickle, Queue, os
        import urllib, urllib2, urlparse
        from cStringIO import StringIO
        from ConfigParser import ConfigParser
        from itertools import izip_longest, count
        try:
            import cStringIO as buffers
        except ImportError:
            import StringIO as buffers
        text, data = buffers.StringIO(), StringIO()
        text.write('a')
        np.save(data, np.arange(2))
        data.seek(0)
        show(text.getvalue(), np.load(data), cPickle.loads(cPickle.dumps(1)), Queue.Queue().empty(),
             urllib.quote('a b'), urllib2.Request('file:a').data, urlparse.urlsplit('a:b').path,
             ConfigParser().sections(), list(izip_longest([1], [])))
    """,
    "special methods": """
        class Amount(object):
            def __init__(self, n):
                self.n = n
            def __div__(self, other):
                return self.n - other
            def __nonzero__(self):
                return self.n > 0
            def __eq__(self, other):
                return self.n == other.n
            def __iter__(self):
                return self
            def next(self):
                if not self.n:
                    raise StopIteration
                self.n -= 1
                return self.n

        show(Amount(7) / 2, bool(Amount(0)), list(Amount(2)), Amount(3).next(), len({Amount(1)}))
    """,
    "None in comparisons": """
        import argparse
        parser = argparse.ArgumentParser()
        parser.add_argument('--gpu', type=int, default=None)
        args = parser.parse_args([])

        def is_on_cpu(device=None):
            return device < 0

        best = None
        for score in (-2, -1, -3):
            if score > best and score < 0:
                best = score
        show(best, args.gpu >= 0, is_on_cpu(), is_on_cpu(1))
    """,
    "leaked names": """
        def last(rows):
            i = 0
            evens = [i * j for i, j in rows if i % 2 == 0]
            return evens, i
        show(last([(2, 1), (5, 1)]))
    """,
    "files": """
        import csv, gzip, struct
        with open('data.bin', 'w') as f:
            f.write(struct.pack('4sB', b'RIFF', 7))
        with open('data.bin') as f:
            data = f.read()
            size = struct.unpack('4sB', data)[1]
            facts = [data[:4] == 'RIFF', ord(data[4]), [ord(c) for c in data]]
        with gzip.open('words.gz', 'wb') as f:
            f.write(u'\\u8a9e a'.encode('utf-8') + '\\n')
        settings = json.dumps({'size': 1})
        with open('settings.json', 'wb') as f:
            f.write(settings)
        with open('table.csv', 'wb') as f:
            csv.writer(f).writerow([1, 2])
        with open('table.csv', 'rU') as f:
            rows = [line.strip().split(',') for line in f]
        lengths = [len(line.strip().decode('utf-8')) for line in gzip.open('words.gz')]
        for line in gzip.open('words.gz'):
            words = [unicode(word, 'utf-8') for word in line.split(' ')]
        show(size, facts, rows, lengths, words)
    """,
}

PACKAGE = {
    "pkg/__init__.py": "from model import *\nimport tools.scale\n",
    "pkg/model.py": "import os, layers as L\ndef size(): return L.SIZE\n",
    "pkg/layers.py": "from json import WIDTH\nSIZE = WIDTH + 1\n",
    "pkg/json.py": "WIDTH = 3\n",
    "pkg/tools/__init__.py": "",
    "pkg/tools/scale.py": "BY = 2\n",
    "main.py": "import pkg\nprint [pkg.size(), pkg.tools.scale.BY]\n",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_same_results_as_python2(name):
    migrated = assert_same_numbers(PROGRAMS[name], "1.24-py2", from_python=2)
    # That program runs a file which it has just written, and which `migrate` cannot see.
    assert migrated.manual == (["lost-track"] if name == "builtins" else [])


def test_a_package_with_implicit_imports():
    migrated = assert_same_numbers(PACKAGE, "1.24-py2")
    assert migrated.files["pkg/model.py"].startswith("import os\nfrom . import layers as L\n")


def test_a_module_that_is_also_a_script_works_both_ways():
    train = "import net\nif __name__ == '__main__':\n    print [net.SIZE]\n"
    files = {"__init__.py": "import main\n", "main.py": train, "net.py": "SIZE = 1\n"}
    migrated = assert_same_numbers(files, "1.24-py2")
    assert migrated.text.startswith("if __package__:\n    from . import net\nelse:\n")


def test_neighbouring_imports_share_one_test_of_the_package():
    main = "import net\nfrom size import N\nif __name__ == '__main__':\n    print [net.SIZE, N]\n"
    files = {"__init__.py": "import main\n", "net.py": "SIZE = 1\n", "size.py": "N = 2\n"}
    assert assert_same_numbers({**files, "main.py": main}, "1.24-py2").text.count("if __pack") == 1


def test_a_console_script_is_loaded_with_its_package():
    files = {"pkg/__init__.py": "", "pkg/net.py": "", "pkg/cli.py": "import net\nprint 1\n"}
    files["setup.py"] = "scripts = ['train = pkg.cli:main']\n"
    assert "from . import net" in migrate(files, from_chainer=1, from_python=2).files["pkg/cli.py"]


def test_a_script_in_the_folder_of_a_package_keeps_its_imports():
    files = {"__init__.py": "", "net.py": "import size\n", "size.py": "N = 1\n"}
    files["main.py"] = "import net\nprint [net.size.N]\n"
    assert assert_same_numbers(files, "1.24-py2").files["net.py"] == "import size\n"


def test_reserved_names_and_the_strings_that_spell_them():
    main = """
        import argparse, importlib, json
        from async import *
        parser = argparse.ArgumentParser()
        parser.add_argument('--async', action='store_true')
        args = parser.parse_args(['--async'])
        module = importlib.import_module('async')
        print(json.dumps([args.async, getattr(args, 'async'), module.await(async=2),
                          await(**{'async': 3}), '{async}'.format(async=4), 'async']))
    """
    module = "__all__ = ['await']\ndef await(**options):\n    return options.pop('async')\n"
    files = {"main.py": textwrap.dedent(main), "async.py": module}
    assert set(assert_same_numbers(files, "1.24-py2").files) == {"main.py", "async_.py"}
