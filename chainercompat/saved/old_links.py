"""Gives a link from an old pickle the attributes that its later `__init__` would have set."""

from __future__ import annotations

from typing import Any

import chainer
import chainer.links as L

_NSTEP = tuple(getattr(L, name) for name in dir(L) if name.startswith("NStep"))


def revive_link(link: chainer.Link) -> None:
    """Register the members of `link` anew, in the order in which v1 had them."""
    members = vars(link)
    if "_params" not in members:
        raise ValueError(
            f"this {type(link).__name__} was pickled before Chainer 1.5, and 1.24 cannot run it "
            "either: `chainercompat convert` recovers its weights"
        )
    saved = dict(members)
    chainer.Link.__init__(link)
    link.name = saved.get("name")
    members.pop("_uninitialized_params", None)
    rename_reserved(link)
    link._params, link._persistent = set(saved["_params"]), set(saved["_persistent"])
    children = saved["_children"] if isinstance(link, chainer.Chain) else ()
    if isinstance(link, chainer.Chain):
        link._children = set(children)
    # The order of a link's `__dict__` is its record of registration. Python 2's had none.
    for name in (*saved["_params"], *children):
        members[name] = members.pop(name)
    for name in link._params:
        _make_parameter(members[name])
    if not saved.get("_cpu", True) and chainer.cuda.available:
        link.to_gpu(saved.get("_device_id"))


def rename_reserved(link: chainer.Link) -> None:
    """As `migrate` renames these in the source."""
    members = vars(link)
    for name in "device", "update_enabled":
        if name in members and isinstance(getattr(type(link), name, None), property):
            members[f"{name}_"] = members.pop(name)


def _make_parameter(variable: chainer.Variable) -> None:
    """In place, because other links and lists may hold the same Variable."""
    if not isinstance(variable, chainer.Parameter):
        data, grad, name = variable.data, variable.grad, variable.name
        vars(variable).clear()
        variable.__class__ = chainer.Parameter
        variable.__init__(data, name=name)
        variable.grad = grad


def complete_link(link: chainer.Link) -> None:
    members = vars(link)
    for name, value in _newer_attributes(link).items():
        members.setdefault(name, value)
    if isinstance(link, _NSTEP) and hasattr(type(link), "rnn"):
        members.pop("rnn", None)  # It has become a method.


def _newer_attributes(link: Any) -> dict[str, Any]:
    """Those of Chainer 7.8.1, and those that 1.24 had and early v1 lacked."""
    if isinstance(link, L.Linear):
        return dict(zip(("out_size", "in_size"), _weight_shape(link)))
    if isinstance(link, (L.Convolution2D, L.ConvolutionND, L.DilatedConvolution2D)):
        out_channels, in_channels = _weight_shape(link)[:2]
        return _convolution(link, in_channels, out_channels)
    if isinstance(link, (L.Deconvolution2D, L.DeconvolutionND)):
        return _convolution(link, *_weight_shape(link)[:2])
    if isinstance(link, L.BatchNormalization):
        dtype = vars(link).get("_dtype") or getattr(link.avg_mean, "dtype", None)
        return {"axis": None, "_dtype": dtype, "_highprec_dtype": dtype}
    if isinstance(link, L.Classifier):
        return {"label_key": -1, "accfun": chainer.functions.accuracy}
    if isinstance(link, _NSTEP):
        gates = range(len(link[0]._params) // 2)
        ws, bs = ([[getattr(one, f"{k}{i}") for i in gates] for one in link] for k in "wb")
        return {"ws": ws, "bs": bs, "direction": len(link) // link.n_layers}
    return {}


def _weight_shape(link: Any) -> tuple[Any, ...]:
    """With None for each size, if the link is still lazy."""
    if link.W.data is not None:
        return link.W.shape
    return (None,) * (2 + getattr(link, "ndim", 2))


def _convolution(link: Any, in_channels: int, out_channels: int) -> dict[str, Any]:
    return {
        "in_channels": in_channels,
        "out_channels": out_channels,
        "ksize": _weight_shape(link)[2:],
        "dilate": (1,) * (len(_weight_shape(link)) - 2),
        "groups": 1,
        "cover_all": False,
        "cudnn_fast": False,
        "x_layout": None,
    }
