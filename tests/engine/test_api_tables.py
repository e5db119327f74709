import json
import subprocess
from pathlib import Path

import pytest

from chainercompat.migration import api
from support import oracle

TOOL = Path(__file__).parents[2] / "tools" / "describe_chainer.py"


@pytest.mark.parametrize(("major", "stack"), oracle.STACK_OF.items())
def test_the_table_is_what_the_real_release_offers(major, stack):
    real = subprocess.run([oracle.python_of(stack), TOOL], capture_output=True, check=True).stdout
    table = Path(api.__file__).with_name(f"chainer{major}.json").read_text()
    assert json.loads(real) == json.loads(table)


def test_every_spelling_has_one_usual_name():
    v1 = api.release(1)
    for path in ("functions.Linear", "links.linear.Linear", "links.connection.linear.Linear"):
        assert v1.resolve(f"chainer.{path}") == "chainer.links.Linear"
    assert api.release(7).resolve("chainer.functions.Linear") is None


@pytest.mark.parametrize(
    ("major", "stack", "other"), [(1, "1.24", 7), (2, "2.1", 1)], ids=["later", "v1"]
)
def test_a_name_that_dates_code_is_absent_from_the_real_release(major, stack, other):
    table = json.loads(Path(api.__file__).with_name(f"chainer{other}.json").read_text())
    release = api.release(major)
    places = [name.rpartition(".")[::2] for name in table["names"] if not release.resolve(name)]
    lacking = [(module, name) for module, name in places if module in release.modules]
    body = f"""
        from importlib import import_module
        show([place for place in {lacking} if hasattr(import_module(place[0]), place[1])])
    """
    assert lacking
    assert oracle.run(stack, oracle.program(body)) == [[]]
