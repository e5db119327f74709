"""Finds every shim of every release, exports it, and prints the outcomes."""

import importlib
import inspect
import json
import os
import pkgutil
import re
import tempfile

import chainer
import chainer.functions as F
import chainer.links as L
import numpy as np
from trial import floats, labels, positive, trained, trial, variables

import chainercompat

# The functions that compute nothing in a model. Classes are told apart by their bases.
NOT_IN_A_MODEL = """
    accumulate_grads add_param add_uninitialized_param addgrad addgrads aggregate_flags argsort
    backward children copy_link copyparams counterpart exponential_decay_noise force_backprop_mode
    get_fans get_initializer get_trigger has_uninitialized_params hash_variables_by_identity
    inspectable len_of type_of has_own get_own
    links load_hdf5 load_npz load_pickle make_extension namedlinks namedparams
    no_backprop_mode params ragged_array registered_children registered_params reorder set_volatile
    snapshot snapshot_object str_of volatile_of with_child_list writable
    FunctionSet Pooling2D function_classes eval exec look_alike stock
""".split()
# These take minutes, and consist of the blocks that are tried. `EXPORT_LARGE=1` tries them too.
LARGE = {"GoogLeNet", "ResNet50Layers", "ResNet101Layers", "ResNet152Layers", "ResNetLayers", "VGG16Layers"}

np.random.seed(0)
# A value for each required parameter of a constructor or a function.
SETTINGS = {
    **dict.fromkeys("in_size in_channels n_units size mid_channels out_channels out_size".split(), 4),
    **dict.fromkeys("out1 proj3 out3 proj33 out33 proj_pool".split(), 2),
    **dict.fromkeys("ksize ndim n_layer n_layers pool_size r reps outh outw indices_or_sections".split(), 2),
    **dict.fromkeys("axis axis1 stride".split(), 1),
    **dict.fromkeys("axis2 start".split(), 0),
    **dict.fromkeys("delta dropout dropout_ratio margin spatial_scale x_max z".split(), 0.5),
    "x_min": -0.25, "shape": (3, 4), "typ": np.float64, "out_device": -1, "pooltype": "max",
    "counts": [3, 2, 1, 1], "sample_size": 2, "output_shape": (5, 3), "slices": (slice(None), 1),
}
x, image, sequences = floats(3, 4), floats(3, 4, 4, 4), [floats(3, 4), floats(2, 4)]
# A shim gets the first of these that it accepts.
INPUTS = [
    (image,), (x,), (floats(3, 3) + 2 * np.eye(3, dtype="f"),), (floats(3, 2, 2) + 2 * np.eye(2, dtype="f"),),
    (x, labels(3)), (x, positive(3, 4)), (x, labels(3, 4) % 2), (x, floats(4, 2)), (x, floats(3, 1, 2)),
    (image, floats(4, 4, 2, 2)), (labels(3), x), (x, floats(3, 16)), (x, np.int32([2, 0, 1])),
    (x, x + 1, x - 1), (x > 0, x, x + 1), (x, x + 1, labels(3) % 2), (x, x, floats(3, 16), floats(3, 16)),
    (image, np.float32([[0, 0, 0, 3, 3], [1, 0, 0, 2, 2]])),
    (None, sequences), (None, None, sequences),
]


def n_step(shim, name):
    link = {"gru": L.NStepGRU, "bigru": L.NStepBiGRU, "lstm": L.NStepLSTM, "bilstm": L.NStepBiLSTM,
            "rnn": L.NStepRNNTanh, "birnn": L.NStepBiRNNTanh}[name.removeprefix("n_step_")](1, 4, 2, 0)
    states = [floats(2 if "_bi" in name else 1, 3, 2)] * (2 if "lstm" in name else 1)
    return lambda xs: shim(1, 0.0, *states, link.ws, link.bs, xs), (sequences,)


def caffe(shim):
    from chainer.exporters import caffe

    model = trained(chainer.Sequential(L.Convolution2D(4, 4, 2), L.BatchNormalization(4), F.relu))
    with tempfile.TemporaryDirectory() as folder:
        caffe.export(model, [chainer.Variable(image)], folder)
        link = shim(os.path.join(folder, "chainer_model.caffemodel"))
    last = link.layers[-1][2]
    mode = {"train": False} if "train" in inspect.signature(link.__call__).parameters else {}
    return lambda x: link({"data": x}, last, **mode), (image,)


def with_unit_variance(link):
    """Without it, a deep model amplifies its rounding at each layer."""
    for each in link.links():
        if hasattr(each, "avg_var"):
            each.avg_var[...] = 1
    return link


def special_use(shim, name):
    statistics = floats(4), floats(4), floats(4), positive(4) / 1000
    if name.startswith("n_step_"):
        return n_step(shim, name)
    if name == "CaffeFunction":
        return caffe(shim)
    if name in LARGE:
        link = shim(None, 50) if name == "ResNetLayers" else shim(None)
        return with_unit_variance(link), (floats(1, 3, 224, 224),)
    return {
        "BatchNormalizationFunction": (lambda x: shim()(x, *statistics), (x,)),
        "BuildingBlock": name == "BuildingBlock" and (with_unit_variance(shim(2, 4, 2, 4, 1)), (image,)),
        "MLPConvolution2D": name == "MLPConvolution2D" and (shim(4, (3, 2), 2), (image,)),
        "Upsampling2D": (lambda x: shim(np.zeros(x.shape, np.int32), 2)(x), (image,)),
        "Variable": (lambda x: F.tanh(shim(x.array, volatile="on")), (x,)),
        "batch_normalization": (lambda x: shim(x, *statistics[:2]), (x,)),
        "call": (lambda x: shim(F.dropout, x, train=False), (x,)),
        "fixed_batch_normalization": (lambda x: shim(x, *statistics), (x,)),
        "layer_normalization": (lambda x: shim(x, *statistics[:2]), (x,)),
    }.get(name)


def settings_for(shim):
    declared = getattr(shim, "_parameters", None) or getattr(shim, "_signature", None)
    signature = declared or inspect.signature(shim)
    return {
        name: SETTINGS[name]
        for name, parameter in signature.parameters.items()
        if name in SETTINGS and (parameter.default is parameter.empty or name == "proj_pool")
        or name in ("out_size", "size")
    }


def model_of(shim):
    if not inspect.isclass(shim):
        return lambda *inputs: shim(*inputs, **settings_for(shim))
    if not issubclass(shim, chainer.Link):
        return lambda *inputs: shim(**settings_for(shim))(*inputs)
    stock = next((base for base in shim.__mro__[:-1] if settings_for(base)), shim)
    link = trained(shim(**settings_for(stock)))
    if len(list(link.links())) > 3:
        with_unit_variance(link)
    if isinstance(getattr(link, "train", None), bool):
        link.train = False
    return link


def outcome(shim, name):
    if use := special_use(shim, name):
        return trial(use[0], *use[1])
    for inputs in INPUTS:
        try:
            with chainer.using_config("train", False):
                model_of(shim)(*variables(inputs))
        except Exception as error:
            failure = error
        else:
            return trial(model_of(shim), *inputs)
    return f"not tried, since it accepts none of the inputs: {failure!r}"


def shims_in(module):
    for name in getattr(module, "__all__", None) or dir(module):
        shim = getattr(module, name)
        if name == "functions":
            yield from shims_in(shim)
        elif name in NOT_IN_A_MODEL or name.startswith("_"):
            continue
        elif inspect.isclass(shim):
            if issubclass(shim, (chainer.Link, chainer.Function, chainer.FunctionNode, chainer.Variable)):
                yield module, name, shim
        elif callable(shim):
            yield module, name, shim


outcomes, seen = {}, set()
for package in pkgutil.iter_modules(chainercompat.__path__):
    if re.fullmatch(r"v\d", package.name):
        for module, name, shim in shims_in(importlib.import_module(f"chainercompat.{package.name}")):
            # The releases' Function classes of one name mostly run one and the same function.
            computation = name, getattr(shim, "_function", shim)
            if computation not in seen and (name not in LARGE or os.environ.get("EXPORT_LARGE")):
                seen.add(computation)
                outcomes[f"{module.__name__.removeprefix('chainercompat.')}.{name}"] = outcome(shim, name)
print(json.dumps(outcomes))
