"""Gives the objects in a pickle of Chainer 2 to 6 what Chainer 7 expects them to have."""

from __future__ import annotations

import contextlib
import pickle
from typing import IO, Any, ClassVar

import chainer
import chainer.functions as F
import chainer.links as L
from chainer import initializers, optimizer, optimizers, training

from chainercompat.saved.old_links import complete_link, rename_reserved
from chainercompat.saved.unpickling import NeedsReviving, Python2Unpickler, find_array_maker
from chainercompat.shims.tables import ShimTable
from chainercompat.shims.version import MAJOR

# Where to look for a name whose module has moved.
_PUBLIC = (L, F, chainer, training, training.triggers)
# The keys under which a rule or an optimizer kept its hooks, and when those ran.
_HOOK_TIMINGS = {"_hooks": "pre", "_pre_update_hooks": "pre", "_post_update_hooks": "post"}


class LaterUnpickler(Python2Unpickler):
    """Leaves alone what the running Chainer wrote. It raises `NeedsReviving` for v1's pickles."""

    dispatch: ClassVar[dict[int, Any]] = dict(Python2Unpickler.dispatch)

    def __init__(self, shims: ShimTable, file: IO[bytes], **options: Any) -> None:
        super().__init__(file, **options)
        self._shims = shims
        self._built: list[Any] = []

    def load(self) -> Any:
        result = super().load()
        # This looks into other objects, which in a cycle are built later.
        for thing in self._built if MAJOR == 7 else ():
            _complete(thing)
        return result

    def find_class(self, module: str, name: str) -> Any:
        find = super(Python2Unpickler, self).find_class
        if not module.startswith("chainer."):
            return find_array_maker(module, name) or find(module, name)
        if name in _VARIABLE_MAKERS and MAJOR == 7:
            return _VARIABLE_MAKERS[name]
        if name[0].isupper() and module.startswith("chainer.functions."):
            with contextlib.suppress(AttributeError):
                return getattr(self._shims.find("functions"), name)
        with contextlib.suppress(ImportError, AttributeError):
            return self._shims.counterpart(find(module, name))
        for home in _PUBLIC:
            if hasattr(home, name):
                return self._shims.counterpart(getattr(home, name))
        raise NeedsReviving  # Every Variable of v1 names `chainer.flag`, which went with v2.

    def load_build(self) -> None:
        thing, state = self.stack[-2:]
        is_link = isinstance(thing, chainer.Link) and isinstance(state, dict)
        if is_link and isinstance(state.get("_params"), list):
            raise NeedsReviving
        super().load_build()
        self._built.append(thing)

    dispatch[pickle.BUILD[0]] = load_build


def _create_variable(*args: Any) -> chainer.Variable:
    """Chainer 6 added the device."""
    if len(args) == 4:
        args += (chainer.backend.get_device_from_array(args[0]),)
    return chainer.variable._create_variable(*args)


def _recover_parameter(*args: Any) -> chainer.Parameter:
    if len(args) == 5:
        args += (chainer.backend.get_device_from_array(args[0]),)
    return chainer.variable._recover_parameter(*args)


_VARIABLE_MAKERS = {maker.__name__: maker for maker in (_create_variable, _recover_parameter)}


def _complete(thing: Any) -> None:
    if isinstance(thing, chainer.DeviceResident) and "_overridden_to_methods" not in vars(thing):
        chainer.DeviceResident.__init__(thing)
    if isinstance(thing, chainer.Link):
        _complete_link(thing)
    elif isinstance(thing, chainer.Initializer):
        _take_defaults(thing, initializers)
    elif isinstance(thing, chainer.UpdateRule):
        _complete_rule(thing)
    elif isinstance(thing, chainer.Optimizer):
        _complete_optimizer(thing)


def _complete_link(link: chainer.Link) -> None:
    members = vars(link)
    members["_Link__init_done"] = True
    rename_reserved(link)
    complete_link(link)
    gpu = members.pop("_device_id", None)
    if not members.pop("_cpu", True) and chainer.cuda.available:
        link.to_gpu(gpu)


def _take_defaults(thing: Any, package: Any) -> None:
    """The attributes that it lacks, from a new object of its stock class."""
    stock = _stock_class(thing, package)
    with contextlib.suppress(TypeError):  # Those that need arguments have gained nothing.
        for name, value in vars(stock()).items():
            vars(thing).setdefault(name, value)


def _stock_class(thing: Any, package: Any) -> Any:
    bases = type(thing).__mro__
    return next((base for base in bases if base.__module__.startswith(package.__name__)), object)


def _complete_rule(rule: chainer.UpdateRule) -> None:
    if "_hookable" not in vars(rule):
        rule._hookable = optimizer._Hookable()
        _move_hooks(rule)
    vars(rule).setdefault("_use_fp32_update", False)
    vars(rule).setdefault("_fp32_param", None)
    # A setting that is newer than the pickle belongs to the optimizer, at the end of the chain.
    root = rule.hyperparam
    while root.parent is not None:
        root = root.parent
    stock = _stock_class(rule, optimizers)
    for name, value in stock().hyperparam.get_dict().items() if stock is not object else ():
        vars(root).setdefault(name, value)


def _complete_optimizer(thing: chainer.Optimizer) -> None:
    members = vars(thing)
    members.setdefault("_use_fp32_update", False)
    if not members.keys().isdisjoint(_HOOK_TIMINGS) and "_states" not in members:
        thing._hookable = optimizer._OptimizerHookable(thing)
        _move_hooks(thing)


def _move_hooks(owner: Any) -> None:
    for key, timing in _HOOK_TIMINGS.items():
        for name, hook in vars(owner).pop(key, {}).items():
            owner.add_hook(hook, name, timing)
