from pathlib import Path

import pytest

from chainercompat.migration.sources import SourceError, load
from chainercompat.migration.sources.syntax import modernize


def converted(source):
    return load(Path("old.py"), source.encode())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("print 'a', b  # note", "print('a', b)  # note"),
        ("print 'a',", "print('a', end=' ')"),
        ('print "a\\n",', 'print("a\\n", end="")'),
        ("print 1\nprint\nprint('%d' % n)", "print(1)\nprint()\nprint('%d' % n)"),
        ("print 1\nprint ('a'),", "print(1)\nprint('a', end=' ')"),
        ("print'a',\\\n  b", "print('a',\\\n  b)"),
        ("print >>sys.stderr, a, b", "print(a, b, file=sys.stderr)"),
        ("if x: print >> f", "if x: print(file=f)"),
        ("print ('%d') % n", "print(('%d') % n)"),
        ("print('{}').format(n)", "print(('{}').format(n))"),
        ("print [1]", "print([1])"),
        ("print(a, end='')\nx = 1L", "print(a, end='')\nx = 1"),
        ("exec code in a, b", "exec(code, a, b)"),
        ("exec(code) in a", "exec(code, a)"),
        ("raise E, 'why'", "raise E('why')"),
        ("raise E, (a, b), tb", "raise E(a, b).with_traceback(tb)"),
        ("try: a\nexcept (A, B),e: b", "try: a\nexcept (A, B) as e: b"),
        ("try: a\nexcept A, e: b", "try: a\nexcept A as e: b"),
        (
            "try: a\nexcept A, (n, why):\n  b",
            "try: a\nexcept A as error:\n  (n, why) = error.args\n  b",
        ),
        ("x = 0777, 0777L, 0xFFL, 00, 09.5", "x = 0o777, 0o777, 0xFF, 00, 09.5"),
        ("x = `a` + `a, b` <> c", "x = repr(a) + repr((a, b)) != c"),
        (r"x = ur'\d', ur'\d\u3042'", r"x = r'\d', u'\\d\u3042'"),
        (r"x = 'C:\Users\new\\u'", r"x = 'C:\\Users\new\\u'"),
        ("x = [i for i in 1, 2]", "x = [i for i in (1, 2)]"),
        ("f(lambda(k, v): g(k=v.k))", "f(lambda k_v: g(k=k_v[1].k))"),
        ("lambda (a, (b, c)), (d): c + d", "lambda a_b_c, d: a_b_c[1][1] + d"),
        (
            "def f(n, (w, h)=S):\n  # why\n  'Doc.'\n  return w",
            "def f(n, w_h=S):\n  # why\n  'Doc.'\n  w, h = w_h\n  return w",
        ),
        ("def f((a, b)): return a_b", "def f(a_b_): a, b = a_b_; return a_b"),
        ("if a:\n    if b:\n\tc\n        d", "if a:\n    if b:\n        c\n        d"),
        ("if a:\n\tb\n\tc = '''\n  \t'''\n        d", "if a:\n\tb\n\tc = '''\n  \t'''\n\td"),
        ("import async\nf(async=a.await)  # async", "import async_\nf(async_=a.await_)  # async"),
        ("import async as async_", "import async_ as async_"),
        ("f(async, f'async {async}', 'async')", "f(async_, f'async {async_}', 'async')"),
        ("async def f(async):\n  await g(async)", "async def f(async_):\n  await g(async_)"),
    ],
)
def test_old_syntax_is_converted_once(old, new):
    document = converted(old + "\n")
    assert document.text == new + "\n"
    assert document.conversions
    assert not converted(document.text).conversions


@pytest.mark.parametrize(
    "source",
    [
        "print(a, b)",
        "print(a) if b else print(c), d",
        "print.__doc__.strip()",
        "if a:\n\tb\nif c:\n    d",
        "async def f():\n  await g()",
    ],
)
def test_python3_is_left_alone(source):
    assert not converted(source).conversions


def test_places_after_an_added_line_are_those_of_the_saved_file():
    document = converted("def f((a, b)):\r\n  return a\r\nx  =  1\r\n")
    assert [document.locate(line, 0).line for line in (1, 2, 3, 4)] == [1, 1, 2, 3]
    saved = document.render(document.text, [1, 2, 3, 4])
    assert saved == b"def f(a_b):\r\n  a, b = a_b\r\n  return a\r\nx  =  1\r\n"


@pytest.mark.parametrize(
    ("source", "cause"),
    [("async = async_ + 1", "is taken"), ("lambda (a, b): [a for a in b]", "binds it again")],
)
def test_a_conversion_that_would_merge_two_names_is_refused(source, cause):
    with pytest.raises(SourceError, match=cause):
        converted(source)


def test_modules_and_packages_move_but_plain_folders_do_not(tmp_path):
    root = tmp_path / "async"
    (root / "await").mkdir(parents=True)
    (root / "await/__init__.py").touch()
    assert load(root / "async.py", b"").renamed == root / "async_.py"
    assert load(root / "await/pool.py", b"").renamed == root / "await_/pool.py"
    assert load(root / "main.py", b"").renamed is None


@pytest.mark.parametrize(
    "remark",
    [
        "# from __future__ import print_function\n",
        '# "a" "b" "c"\n',
        "# a_b\n",
        "'''\nasync def f(): pass\n'''\n",
    ],
)
def test_a_remark_does_not_change_the_conversion(remark):
    source = "print 'a',\nprint(1), 2\nf = lambda (a, b): a\nawait(async)\n"
    assert modernize(remark + source).text == remark + modernize(source).text
