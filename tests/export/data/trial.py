"""Exports a model, and measures the file against Chainer without the exporter's own check."""

import os
import tempfile

import chainer
import numpy as np
import onnxruntime

from chainercompat import export_onnx
from chainercompat.export import ExportError


def floats(*shape):
    return np.random.uniform(-0.9, 0.9, shape).astype(np.float32)


def positive(*shape):
    return np.random.uniform(0.1, 0.9, shape).astype(np.float32)


def labels(*shape):
    return (np.arange(np.prod(shape)) % 3).astype(np.int32).reshape(shape)


def trained(link):
    """Moves the weights and statistics off their initial zeros and ones."""
    for parameter in link.params(include_uninit=False):
        parameter.array[...] = floats(*parameter.shape)
    for each in link.links():
        if hasattr(each, "avg_var"):  # Small, so that a wrong eps shows.
            each.avg_var[...] = positive(*each.avg_var.shape) / 1000
            each.avg_mean[...] = floats(*each.avg_mean.shape)
    return link


def leaves(tree):
    if isinstance(tree, dict):
        tree = list(tree.values())
    if isinstance(tree, (tuple, list)):
        return [leaf for branch in tree for leaf in leaves(branch)]
    is_tensor = isinstance(tree, (chainer.Variable, np.ndarray))
    return [getattr(tree, "array", tree)] if is_tensor else []


def variables(tree):
    if isinstance(tree, (tuple, list)):
        return type(tree)(map(variables, tree))
    return chainer.Variable(tree) if isinstance(tree, np.ndarray) else tree


def trial(model, *inputs):
    """'free' or 'fixed' for the batch axis of a right file, else the refusal or the fault."""
    with tempfile.TemporaryDirectory() as folder:
        file = os.path.join(folder, "model.onnx")
        try:
            report = export_onnx(model, variables(inputs), file)
        except ExportError as error:
            return "a file was left" if os.listdir(folder) else f"refused: {error}"
        session = onnxruntime.InferenceSession(file)
    feeds = {}
    for port in report.inputs:  # A state is not among the arguments, and starts empty.
        shape = [len(leaves(inputs)[0]) if size == "batch" else size for size in port.shape]
        feeds[port.name] = np.full(shape, port.name == "reset_state", port.dtype)
    feeds.update(zip(list(feeds), leaves(inputs)))
    with chainer.using_config("train", False):
        expected = leaves(model(*variables(inputs)))
    for got, wanted in zip(session.run(None, feeds), expected):
        if got.shape != wanted.shape or not np.allclose(got, wanted, 1e-4, 1e-4 * np.nanmax(abs(wanted)), True):
            return f"wrong numbers: {got} for {wanted}"
    return "free" if "batch" in report.inputs[0].shape else "fixed"
