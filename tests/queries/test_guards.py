"""A guard counts only if it tests what is at risk."""

import pytest

from chainercompat.migration.queries.guards import is_guarded, python_switches
from support.queries import analysed, probed

IMPORTS = "import sys, time, six, chainer, numpy as np\n"
COMPAT = (
    "import sys, numpy\nOLD = numpy.__version__ < '1.20'\ndef is_two(): return sys.version < '3'"
)
GUARDED = {
    "if hasattr(np, 'float'): probe(np.float)": True,
    "if hasattr(model, 'float'): probe(np.float)": False,
    "if hasattr(np, 'float32'): probe(np.float)": False,
    "if not hasattr(time, 'perf_counter'): probe(time.clock)": True,
    "time.perf_counter if hasattr(time, 'perf_counter') else probe(time.clock)": True,
    "if hasattr(chainer, 'config'): probe(chainer.Sequential)": True,
    "if np.__version__ < '1.20': probe(np.float)": True,
    "if chainer.__version__ < '2': probe(np.float)": False,
    "if sys.version_info < (3,): probe(np.float)": False,
    "if sys.version_info < (3,): probe(time.clock)": True,
    "if sys.version_info >= (3,): probe(time.clock)": False,
    "if sys.version_info >= (3, 3): pass\nelse: probe(time.clock)": True,
    "if not six.PY2: probe(time.clock)": False,
    "if chainer.__version__ >= '4': probe(chainer.Sequential)": True,
    "if args.version: probe(chainer.Sequential)": False,
    "from compat import OLD\nif OLD: probe(np.float)": True,
    "import compat\nif compat.is_two(): probe(time.clock)": True,
    "try: probe(np.float)\nexcept AttributeError: pass": True,
    "try: probe(np.float)\nexcept ValueError: pass": False,
    "try:\n train()\n probe(np.float)\nexcept AttributeError: pass": False,
    "try: import cupy\nexcept ImportError: probe(np.float)": False,
    "try: time.perf_counter\nexcept AttributeError: probe(time.clock)": True,
}
SWITCHED = {
    "if six.PY2: probe(unicode)": True,
    "import compat\nif compat.is_two(): probe(unicode)": True,
    "if args.use_PY2_data: probe(unicode)": False,
    "try: probe(unicode)\nexcept NameError: pass": True,
    "try: import cupy\nexcept ImportError: probe(unicode)": False,
}


@pytest.mark.parametrize(("source", "expected"), GUARDED.items())
def test_a_name_is_guarded(source, expected):
    file = analysed(IMPORTS + source, compat=COMPAT)
    assert is_guarded(probed(file), file) is expected


@pytest.mark.parametrize(("source", "expected"), SWITCHED.items())
def test_code_serves_both_pythons(source, expected):
    file = analysed(IMPORTS + source, compat=COMPAT)
    assert bool(python_switches(probed(file), file)) is expected
