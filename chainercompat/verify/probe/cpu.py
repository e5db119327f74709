"""`--cpu`: lets a program written for a GPU run on NumPy. `run` uses it too."""

from __future__ import absolute_import

import ctypes
import gc
import sys
import types

import chainer
import numpy
from chainer import cuda

_KERNELS = ("ElementwiseKernel", "RawKernel", "RawModule", "ReductionKernel")
_TYPED_DRAWS = ("normal", "rand", "randn", "random", "random_sample", "standard_normal", "uniform")


class KernelError(RuntimeError):
    """The program launched CUDA code of its own."""


class _Nothing(object):
    """A device, stream, event or memory pool, for which there is nothing to do."""

    id = -1

    def __init__(self, *args, **kwargs):
        pass

    def __int__(self):
        return -1

    def __enter__(self):
        return self

    def __exit__(self, *details):
        pass

    use = synchronize = record = wait_event = malloc = free_all_blocks = __init__


class _Kernel(object):
    """May be defined, as modules do on import, but not launched."""

    def __init__(self, *args, **kwargs):
        pass

    def __call__(self, *args, **kwargs):
        raise KernelError(
            "the program launches a CUDA kernel of its own, which --cpu cannot run; "
            "write this operation with NumPy, or run on a GPU"
        )

    get_function = __call__


class _Like(types.ModuleType):
    """A module with some names of its own, and the rest from a module of NumPy's."""

    def __init__(self, name, fallback, **names):
        types.ModuleType.__init__(self, name)
        vars(self).update(names, _fallback=fallback, __path__=[])
        sys.modules[name] = self

    def __getattr__(self, name):
        return getattr(self._fallback, name)


def install():
    _Nothing.null = _Nothing()  # type: ignore[attr-defined]
    handles = dict.fromkeys(("Device", "Event", "Stream"), _Nothing)
    cupy = _Like(
        "cupy",
        numpy,
        asnumpy=_same,
        get_array_module=lambda *arrays: numpy,
        get_default_memory_pool=_Nothing,
        fuse=_decorator,
        memoize=_decorator,
        random=_Like("cupy.random", numpy.random, **{n: _typed(n) for n in _TYPED_DRAWS}),
        cuda=_Like("cupy.cuda", None, MemoryPool=_Nothing, set_allocator=_Nothing, **handles),
    )
    vars(cupy).update(dict.fromkeys(_KERNELS, _Kernel))
    replacements = dict(
        handles,
        cupy=cupy,
        check_cuda_available=lambda: None,
        copy=_copy,
        elementwise=_Kernel,
        get_device=_no_device,
        get_device_from_id=_no_device,
        reduce=_Kernel,
        to_cpu=_same,
        to_gpu=_same,
    )
    vars(cuda).update(replacements)
    if hasattr(chainer, "backends"):
        # Later Chainer tests `isinstance(x, Device)`, and makes every device from an id.
        vars(chainer.backends.cuda).update(replacements)
        chainer.backends.cuda.GpuDevice.from_device_id = staticmethod(
            lambda device_id: chainer.backend.CpuDevice()
        )
    chainer.Variable.to_gpu = lambda self, device=None: None
    for owner in (chainer.Link, chainer.Chain, chainer.ChainList):
        owner.to_gpu = lambda self, device=None: self
    for array_type in (numpy.ndarray, numpy.generic):
        _add_method(array_type, "get", lambda self, stream=None: numpy.array(self))
    # A bin outside the image is 0 on a GPU, where early Chainer's CPU code leaves it unset.
    roi_pooling = sys.modules[chainer.functions.roi_pooling_2d.__module__]
    vars(roi_pooling)["numpy"] = _Like(__name__ + "_numpy", numpy, empty=numpy.zeros)


def _same(array, device=None, stream=None):
    return numpy.asarray(array) if isinstance(array, numpy.generic) else array


def _no_device(*args):
    return cuda.DummyDevice


def _copy(array, out=None, out_device=None, stream=None):
    if out is None:
        return array.copy()
    out[...] = array
    return out


def _decorator(*args, **options):
    return args[0] if args and callable(args[0]) else lambda function: function


def _typed(name):
    """CuPy's draws take a `dtype`."""

    def draw(*args, **kwargs):
        dtype = kwargs.pop("dtype", float)
        if name in ("normal", "uniform") and len(args) == 4:
            args, dtype = args[:-1], args[-1]
        return numpy.asarray(getattr(numpy.random, name)(*args, **kwargs), dtype)

    return draw


def _add_method(builtin_type, name, method):
    """GPU code fetches results by `array.get()`, and NumPy's types refuse new attributes."""
    gc.get_referents(vars(builtin_type))[0][name] = method
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(builtin_type))
