"""Each Function exports as what it computes, or is refused by name."""

import functools
import re
from pathlib import Path

from support.oracle import program, run

DATA = Path(__file__).with_name("data")
REFUSED_SHIMS = {
    # They train or draw, whatever the mode.
    *("dropout", "zoneout", "batch_normalization", "Dropout", "Gaussian"),
    *("BlackOut", "NegativeSampling"),
    # There is no converter for them.
    *("BatchDet", "BatchInv", "Inv", "SLSTM", "Upsampling2D", "BinaryAccuracy"),
    *("Contrastive", "CrossCovariance", "DeCov", "Hinge", "HuberLoss", "Triplet"),
}


@functools.cache
def outcomes(script):
    files = {"main.py": (DATA / script).read_text(), "trial.py": (DATA / "trial.py").read_text()}
    return run("export", files)


def test_functions_export_with_a_free_batch_axis_where_they_allow_one():
    for expected, by_name in outcomes("functions.py").items():
        assert by_name == dict.fromkeys(by_name, expected)


def test_every_shim_exports_as_what_it_computes_or_is_refused_by_name():
    by_name = outcomes("shims.py")
    assert {"v1.BatchNormalization", "v1.normalize", "v1.LSTM", "v1.functions.ELU"} < set(by_name)

    def is_right(name, outcome):
        if name.rpartition(".")[2] in REFUSED_SHIMS:
            return re.match(r"refused: (an array that )?\w+ at (main|trial)\.py:\d+ ", outcome)
        return outcome in ("free", "fixed")

    assert {name: text for name, text in by_name.items() if not is_right(name, text)} == {}


def test_onnx_chainer_itself_works_and_gets_the_shims_right():
    body = """
        import onnx_chainer, onnxruntime
        from chainercompat import v1

        link, x = v1.BatchNormalization(2), randn(3, 2)
        link.avg_var[...] = 1e-5
        model = onnx_chainer.export(chainer.Sequential(link, lambda x: x * 2), x)
        session = onnxruntime.InferenceSession(model.SerializeToString())
        (y,) = session.run(None, {"Input_0": x})
        try:
            onnx_chainer.export(chainer.Sequential(v1.normalize), x)
        except ValueError as error:
            show(np.allclose(y, 2 * x / np.sqrt(3e-5), rtol=1e-4), str(error))
    """
    assert run("export", program(body)) == [True, "v1.normalize is not supported"]
