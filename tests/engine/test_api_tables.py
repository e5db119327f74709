import json
import subprocess
from pathlib import Path

import pytest

from chainercompat.migration import api
from support import oracle

TOOL = Path(__file__).parents[2] / "tools" / "describe_chainer.py"


@pytest.mark.parametrize(("major", "stack"), [(1, "1.24"), (2, "2.1"), (7, "today")])
def test_the_table_is_what_the_real_release_offers(major, stack):
    real = subprocess.run([oracle.python_of(stack), TOOL], capture_output=True, check=True).stdout
    table = Path(api.__file__).with_name(f"chainer{major}.json").read_text()
    assert json.loads(real) == json.loads(table)


def test_every_spelling_has_one_usual_name():
    v1 = api.release(1)
    for path in ("functions.Linear", "links.linear.Linear", "links.connection.linear.Linear"):
        assert v1.resolve(f"chainer.{path}") == "chainer.links.Linear"
    assert api.release(7).resolve("chainer.functions.Linear") is None
