"""Pipes and temporary files, which held `str` in Python 2 and hold bytes in Python 3."""

import textwrap

import pytest

from support.migration import assert_same_numbers, assert_untouched, migrate_body

PYTHON2 = {"from_python": 2, "from_chainer": 7}
IMPORTS = "import pickle, signal, subprocess, tempfile\nfrom subprocess import PIPE, Popen\n"


def program(body):
    return IMPORTS + textwrap.dedent(body)


def test_text_and_bytes_pass_as_they_did():
    body = """
        signal.alarm(60)  # A write that stays in its buffer would hang.

        class Scorer(object):
            def __init__(self):
                self.child = Popen(['cat'], stdin=PIPE, stdout=PIPE)

            def close(self):
                self.child.stdin.close()

            def score(self, value):
                self.child.stdin.write('{}\\n'.format(value))
                return float(self.child.stdout.readline().strip())

        scorer = Scorer()
        scores = [scorer.score(1.5), scorer.score(2.5)]
        scorer.close()
        words = tempfile.NamedTemporaryFile()
        words.write('\\n'.join(['b', 'a']))
        words.flush()
        out, _ = Popen(['sort', words.name], stdout=PIPE).communicate()
        listing = Popen(['echo', 'yes'], stdout=PIPE)
        agreed = [line.strip() == 'yes' for line in iter(listing.stdout.readline, '')]
        raw = Popen(['cat'], stdin=PIPE, stdout=PIPE).communicate(np.arange(250, 256).tobytes())[0]
        kept = tempfile.TemporaryFile('w+')
        pickle.dump([4], kept)
        kept.seek(0)
        signal.alarm(0)
        show(scores, len(out.split('\\n')), agreed, np.frombuffer(raw, int), pickle.load(kept),
             len('%s' % subprocess.check_output(['echo', 'ab'])))
    """
    assert_same_numbers(program(body), "1.24-py2", from_python=2)


@pytest.mark.parametrize(
    "body",
    [
        "n = int(subprocess.check_output(c).split()[0])\nprint(n)",
        "subprocess.check_output(c)",
        "print(subprocess.check_output(c).decode('utf-8'))",
        "print(subprocess.check_output(c, universal_newlines=True))",
        "x = np.frombuffer(Popen(c, stdout=PIPE).stdout.read(12), 'f')",
        "p = Popen(c, stdin=PIPE)\np.stdin.write(frame.tobytes())\np.wait()",
        "p = Popen(c, stdout=PIPE)\nPopen(d, stdin=p.stdout).wait()\np.stdout.close()",
        "p = Popen(c, stdin=PIPE, stdout=PIPE)\np.stdin.write(x.tobytes())\np.stdin.close()\n"
        "y = pickle.load(p.stdout)",
        "Popen(c).wait()",
        "f = tempfile.NamedTemporaryFile()\nnp.save(f, x)",
        "f = tempfile.NamedTemporaryFile()\nprint(f.name)",
    ],
)
def test_what_works_with_bytes_is_left_alone(body):
    assert_untouched(program(body + "\n"), select="process-pipes file-modes", **PYTHON2)


@pytest.mark.parametrize(
    "body",
    [
        "def ask(c):\n    return subprocess.check_output(c)",
        "out = subprocess.check_output(c)\nprint(out)\nx = np.frombuffer(out)",
        "p = Popen(c, stdin=PIPE, stdout=PIPE)\np.stdin.write(x.tobytes())\n"
        "y = pickle.load(p.stdout)",
    ],
)
def test_what_no_setting_is_sure_to_mend_is_reported(body):
    result = migrate_body(program(body + "\n"), select="process-pipes", **PYTHON2)
    assert result.manual == ["process-pipes"]
    assert "text=" not in result.text
