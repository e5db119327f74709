"""Chainer v1 behaviour on later Chainer. Migrated code names these, so none is ever removed."""

from __future__ import annotations

import importlib
from typing import Any

# What a program is told when it asks which Chainer it is on, in order to choose a branch.
__version__ = "1.24.0"

# The module that defines each public name. A module is imported when first used.
_NAMES: dict[str, tuple[str, ...]] = {
    "counterparts": ("counterpart",),
    "look_alikes": ("eval", "exec", "look_alike", "stock"),
    "signatures": ("inspectable",),
    "initializers": ("GlorotNormal", "GlorotUniform", "Orthogonal", "get_fans", "get_initializer"),
    "connections": (
        "Convolution2D",
        "ConvolutionND",
        "Deconvolution2D",
        "DeconvolutionND",
        "DilatedConvolution2D",
        "Linear",
        "MLPConvolution2D",
        "Maxout",
    ),
    "recurrent": (
        "GRU",
        "LSTM",
        "NStepBiGRU",
        "NStepBiLSTM",
        "NStepBiRNNReLU",
        "NStepBiRNNTanh",
        "NStepGRU",
        "NStepLSTM",
        "NStepRNNReLU",
        "NStepRNNTanh",
        "StatefulZoneoutLSTM",
        "StatelessLSTM",
    ),
    "sampling": ("BlackOut", "NegativeSampling", "WalkerAlias"),
    "caffe": ("CaffeFunction",),
    "vision": (
        "BottleneckA",
        "BottleneckB",
        "BuildingBlock",
        "GoogLeNet",
        "InceptionBN",
        "ResNet101Layers",
        "ResNet152Layers",
        "ResNet50Layers",
        "ResNetLayers",
        "VGG16Layers",
    ),
    "function_set": ("FunctionSet",),
    "lazy_params": ("add_param", "add_uninitialized_param", "has_uninitialized_params"),
    "link_copies": ("addgrad", "addgrads", "copy_link", "copyparams"),
    "optimizer": ("GradientMethod", "Optimizer", "accumulate_grads"),
    "optimizer_hooks": (
        "GradientClipping",
        "GradientHardClipping",
        "GradientNoise",
        "Lasso",
        "WeightDecay",
        "exponential_decay_noise",
    ),
    "optimizers": (
        "AdaDelta",
        "AdaGrad",
        "Adam",
        "MomentumSGD",
        "NesterovAG",
        "RMSprop",
        "RMSpropGraves",
        "SGD",
        "SMORMS3",
    ),
    "order": (
        "children",
        "links",
        "namedlinks",
        "namedparams",
        "params",
        "registered_children",
        "registered_params",
        "reorder",
        "with_child_list",
    ),
    "normalization": ("BatchNormalization", "LayerNormalization", "fixed_batch_normalization"),
    "iterators": ("SerialIterator",),
    "multiprocess_iterator": ("MultiprocessIterator",),
    "updaters": ("Evaluator", "ParallelUpdater", "StandardUpdater"),
    "triggers": ("IntervalTrigger", "ManualScheduleTrigger", "get_trigger"),
    "trainer": ("Trainer", "make_extension", "snapshot", "snapshot_object"),
    "calls": ("call",),
    "flag": ("AUTO", "Flag", "OFF", "ON", "aggregate_flags"),
    "mode_functions": (
        "dropout",
        "n_step_bigru",
        "n_step_bilstm",
        "n_step_birnn",
        "n_step_gru",
        "n_step_lstm",
        "n_step_rnn",
        "zoneout",
    ),
    "volatile": (
        "Variable",
        "force_backprop_mode",
        "no_backprop_mode",
        "set_volatile",
        "volatile_of",
    ),
    "variables": ("hash_variables_by_identity", "len_of", "matmul", "str_of", "type_of"),
    "gradients": ("ceil", "clip", "elu", "floor", "leaky_relu", "normalize"),
    "backprop": ("backward", "writable"),
    "ragged": ("ragged_array",),
    "sorting": ("argsort",),
    "functions": ("functions",),
}
_MODULE_OF = {name: module for module, names in _NAMES.items() for name in names}

__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = importlib.import_module(f"{__name__}.{_MODULE_OF[name]}")
    value = globals()[name] = module if name == "functions" else getattr(module, name)
    return value


def __dir__() -> list[str]:
    return __all__
