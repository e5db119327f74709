"""Make projects written for Chainer 1 to 7 run today and print the same numbers."""

import importlib

from chainercompat import repairs

__version__ = "0.2.0"

# Importing `typing` would double the time that this package takes to import.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from chainercompat.export.api import export_onnx
    from chainercompat.saved.loading import load_hdf5, load_npz, load_npz_no_strict
    from chainercompat.saved.unpickling import load_pickle
    from chainercompat.shims.config import using_config
    from chainercompat.shims.gradients import clip_grads, compute_grads_norm, weight_decay
    from chainercompat.shims.initializers import LeCunNormal, init_weight
    from chainercompat.shims.links import namedpersistent
    from chainercompat.shims.parameters import Parameter, init_scope
    from chainercompat.shims.reflection import get_own, has_own
    from chainercompat.shims.update_rules import ensure_initialized_update_rule
    from chainercompat.shims.values import array, int32_batch_size

# The module that defines each public name. It is imported, and Chainer with it, on first use.
_MODULE_OF = {
    "LeCunNormal": "shims.initializers",
    "Parameter": "shims.parameters",
    "array": "shims.values",
    "clip_grads": "shims.gradients",
    "compute_grads_norm": "shims.gradients",
    "ensure_initialized_update_rule": "shims.update_rules",
    "export_onnx": "export.api",
    "get_own": "shims.reflection",
    "has_own": "shims.reflection",
    "init_scope": "shims.parameters",
    "init_weight": "shims.initializers",
    "int32_batch_size": "shims.values",
    "load_hdf5": "saved.loading",
    "load_npz": "saved.loading",
    "load_npz_no_strict": "saved.loading",
    "load_pickle": "saved.unpickling",
    "namedpersistent": "shims.links",
    "using_config": "shims.config",
    "weight_decay": "shims.gradients",
}
_SUBPACKAGES = ("async_", "py2", "v1", "v2", "v3", "v4", "v5", "v6")

__all__ = [
    "LeCunNormal",
    "Parameter",
    "array",
    "clip_grads",
    "compute_grads_norm",
    "ensure_initialized_update_rule",
    "export_onnx",
    "get_own",
    "has_own",
    "init_scope",
    "init_weight",
    "int32_batch_size",
    "load_hdf5",
    "load_npz",
    "load_npz_no_strict",
    "load_pickle",
    "namedpersistent",
    "using_config",
    "weight_decay",
]

if not TYPE_CHECKING:  # Hidden so that a type checker still reports a misspelt name.

    def __getattr__(name):
        if name in _SUBPACKAGES:
            return importlib.import_module(f"{__name__}.{name}")
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = importlib.import_module(f"{__name__}.{_MODULE_OF[name]}")
        value = globals()[name] = getattr(module, name)
        return value


def __dir__() -> list[str]:
    return [*__all__, *_SUBPACKAGES, "__version__"]


repairs.install()
