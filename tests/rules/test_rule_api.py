"""What a rule can ask of a call of a library other than Chainer."""

import pytest

from chainercompat.migration.api.libraries import PARAMETERS
from support import oracle
from support.queries import analysed


def only_call(source, name):
    (call,) = analysed(f"import numpy as np\n{source}\n").calls(name)
    return call


@pytest.mark.parametrize("source", ["np.load(f, None, True)", "np.load(f, allow_pickle=True)"])
def test_an_argument_is_found_by_position_and_by_keyword(source):
    call = only_call(source, "numpy.load")
    assert call["allow_pickle"].value is True
    assert "encoding" not in call


@pytest.mark.parametrize(
    "ask",
    [
        lambda call: "axis" in call,
        lambda call: call.get("axis"),
        lambda call: call.set("axis", "0"),
        lambda call: call.drop("axis"),
        lambda call: call.rename("axis"),
    ],
)
def test_without_a_signature_a_rule_is_refused(ask):
    with pytest.raises(LookupError, match=r"`axis` of `numpy\.rot90`.*libraries\.py"):
        ask(only_call("np.rot90(x, 1)", "numpy.rot90"))


def test_the_rows_agree_with_the_libraries_that_are_at_hand():
    names = ["h5py.File", "numpy.asarray", "numpy.asanyarray", "numpy.load"]
    listed = ", ".join(f"list(inspect.signature({name}).parameters)" for name in names)
    real = oracle.run("today", f"import inspect, json, h5py, numpy\nprint(json.dumps([{listed}]))")
    for name, parameters in zip(names, real):
        row = PARAMETERS[name].split(", ")
        assert parameters[: len(row)] == row
