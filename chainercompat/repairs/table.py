"""What breaks in Chainer 7.8.1, on which stack, and the edits that cure it.

An edit maps a regular expression to its replacement, in which `_repair` is the module `helpers`.
Edits keep the lines where they are, so that tracebacks still quote the right ones.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from chainercompat.repairs.conditions import (
    at_least,
    cupy_14,
    forkserver_replaced_fork,
    has_cupy,
    numpy_2,
    old_build_tools_are_gone,
)


class Repair(NamedTuple):
    name: str
    modules: tuple[str, ...]
    needed: Callable[[], bool]
    edits: dict[str, str]
    package: str = "chainer"


REPAIRS = (
    Repair(
        "environment-check",
        ("_environment_check",),
        old_build_tools_are_gone,
        {
            r"^import (numpy\.distutils\.system_info|pkg_resources)$": "",
            r"^    _check_(osx_numpy_backend|optional_dependencies)\(\)$": "",
        },
    ),
    Repair(
        "test-requirements",
        ("testing.helper", "testing.doctest_helper"),
        old_build_tools_are_gone,
        {
            r"^(import pkg_resources|    ws = pkg_resources\.WorkingSet\(\))$": "",
            r"\bws\.require\(": "_repair.require(",
            r"pkg_resources\.ResolutionError": "ImportError",
        },
    ),
    Repair(
        "as-strided",
        ("functions.array.as_strided",),
        numpy_2,
        {
            r"np\.sctypes\['int'\]": "(np.int8, np.int16, np.int32, np.int64)",
            r"np\.sctypes\['float'\]": "(np.float16, np.float32, np.float64, np.longdouble)",
        },
    ),
    Repair(
        "resize-images",
        ("functions.array.resize_images",),
        lambda: at_least("numpy", 1, 24),
        {r"\bnumpy\.float\b": "float"},
    ),
    Repair("categorical", ("distributions.categorical",), numpy_2, {r"\[mg \+ ": "[list(mg) + "}),
    Repair(
        "unsigned-padding",
        ("functions.array.pad_sequence",),
        numpy_2,
        {r"(?<=y\[i, l:\] = )self\.padding": r"numpy.asarray(\g<0>).astype(y.dtype)[()]"},
    ),
    Repair(
        "sparse-float16",
        ("functions.math.sparse_matmul",),
        lambda: at_least("scipy", 1, 11),
        {r"(?<=coo_matrix\(\()A_data": "_repair.at_least_float32(A_data)"},
    ),
    Repair(
        "debug-print",
        ("variable",),
        numpy_2,
        {r"getattr\(array, 'device', 'CPU'\)": r"'CPU' if xp is numpy else \g<0>"},
    ),
    Repair(
        "hdf5-strings",
        ("serializers.hdf5",),
        lambda: at_least("h5py", 3),
        {r"(return |type\(value\)\()numpy\.asarray\(dataset\)": r"\1_repair.read(dataset, value)"},
    ),
    Repair(
        "caffe-protobuf",
        ("links.caffe.protobuf3.caffe_pb2",),
        lambda: at_least("google.protobuf", 4),
        {r"(?s)\A.*?serialized_pb=_b\(('[^\n]*')\).*": r"_repair.define_messages(globals(), b\1)"},
    ),
    Repair(
        "onnx-types",
        ("export", "functions.array", "functions.math"),
        lambda: at_least("onnx", 1, 14),
        {r"from onnx\.mapping import (\w+)$": r"\1 = _repair.onnx_tensor_types()"},
        package="onnx_chainer",
    ),
    Repair(
        "onnx-constants",
        ("context",),
        lambda: at_least("onnx", 1, 14),
        {r"onnx\.mapping\.STORAGE_TENSOR_TYPE_TO_FIELD": "{}"},  # They stay raw bytes.
        package="onnx_chainer",
    ),
    Repair(
        "onnx-version",
        ("export",),
        lambda: at_least("onnx", 1, 14),
        {r"onnx\.IR_VERSION": "helper.find_min_ir_version_for(opset_imports[:1])"},
        package="onnx_chainer",
    ),
    Repair(
        "summary-precision",
        ("reporter",),
        numpy_2,
        {
            r"self\._x \+= weight \* value$": (
                r"value, weight = _repair.widen(value), _repair.widen(weight); \g<0>"
            )
        },
    ),
    Repair(
        "scalar-settings",
        (
            "functions.normalization.batch_normalization",
            "functions.normalization.batch_renormalization",
            "functions.normalization.layer_normalization",
            "functions.normalization.local_response_normalization",
        ),
        numpy_2,
        {r"(self\.(eps|k|alpha|beta|rmax|dmax) = )\2$": r"\1float(\2)"},
    ),
    Repair(
        "deconvolution-gradient",
        ("functions.connection.deconvolution_2d",),
        lambda: True,
        # Only in Chainer 7, whose next line this looks for, does the method want shapes.
        {r"_set_cover_all\(x, W\)(?=\n.*\n +self, W\.shape)": "_set_cover_all(x.shape, W.shape)"},
    ),
    Repair(
        "progress-bar",
        ("training.extensions.progress_bar",),
        lambda: True,
        # Chainer 7 stores these arguments and never reads them.
        {
            r"(self\._pbar = _TrainerProgressBar)\(\)$": (
                r"\1(bar_length=bar_length, out=out); self._pbar.training_length = training_length"
            )
        },
    ),
    Repair(
        "smorms3-state",
        ("optimizers.smorms3",),
        numpy_2,
        {r"(?<=g2 \+ )self\.hyperparam\.eps": r"float(\g<0>)"},
    ),
    Repair(
        "alias-table",
        ("utils.walker_alias",),
        numpy_2,
        # NumPy 1 did this arithmetic in float64, and the rounding decides which outcomes pair up.
        {r"\bprob(?= \* len\(probs\))|(?<=1\.0 - )threshold\[ir\]": r"float(\g<0>)"},
    ),
    Repair(
        "sequence-order",
        ("links.rnn.n_step_rnn",),
        lambda: at_least("numpy", 1, 25),
        # Only an array of objects is still sorted without SIMD, which orders ties differently.
        {r"\[-len\(x\) for x in lst\]": r"numpy.array(\g<0>, object)"},
    ),
    Repair(
        "gpu-seed",
        ("backends.cuda",),
        has_cupy,
        {r"^    _cupy_major = .*": r"\g<0>; _repair.honour_chainer_seed(cupy)"},
    ),
    Repair(
        "gpu-float16",
        (
            "functions.array.resize_images",
            "functions.loss.negative_sampling",
            "links.loss.hierarchical_softmax",
        ),
        cupy_14,
        # A product of two float16 is a float, which `atomicAdd` no longer converts.
        {r"(atomicAdd\(&.*?\], )(.*)\);$": r"\1T(\2));"},
    ),
    Repair(
        "fork-workers",
        ("iterators.multiprocess_iterator", "training.extensions.snapshot_writers"),
        forkserver_replaced_fork,
        {r"multiprocessing\.(?=(Pool|Process|JoinableQueue)\()": "_repair.process_context()."},
    ),
)
