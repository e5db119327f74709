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
# CuPy's draws that take a `dtype`, by the number of arguments that come before it.
_TYPED_DRAWS = {
    None: "rand randn multivariate_normal",
    1: "random random_sample ranf sample standard_cauchy standard_exponential standard_normal",
    2: "chisquare dirichlet exponential geometric logseries pareto poisson power rayleigh "
    "standard_gamma standard_t weibull zipf",
    3: "beta binomial f gamma gumbel laplace logistic lognormal negative_binomial "
    "noncentral_chisquare normal uniform vonmises wald",
    4: "hypergeometric noncentral_f triangular",
}
# CuPy takes any sequence for their `axis`, and NumPy only a tuple.
_REDUCTIONS = "all amax amin any max mean min prod std sum var"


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


class _DeviceOfArrays(_Nothing, str):
    """Also what NumPy 2 gives for `array.device`, which other libraries compare and pass on."""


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
    for position, names in _TYPED_DRAWS.items():
        for name in names.split():
            # In NumPy itself, since that is what `link.xp` and `get_array_module` give.
            setattr(numpy.random, name, _typed(name, position))
    for name in _REDUCTIONS.split():
        setattr(numpy, name, _over_any_sequence(name))
    cupy = _Like(
        "cupy",
        numpy,
        asnumpy=_same,
        get_array_module=lambda *arrays: numpy,
        get_default_memory_pool=_Nothing,
        fuse=_decorator,
        memoize=_decorator,
        random=_Like("cupy.random", numpy.random),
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
    backend = sys.modules.get("chainer.backends.cuda", cuda)
    vars(backend).update(replacements)
    if hasattr(backend, "GpuDevice"):  # From Chainer 6, every device is made from an id.
        backend.GpuDevice.from_device_id = staticmethod(
            lambda device_id: chainer.backend.CpuDevice()
        )
    chainer.Variable.to_gpu = lambda self, device=None: None
    for owner in (chainer.Link, chainer.Chain, chainer.ChainList):
        owner.to_gpu = lambda self, device=None: self
    for array_type in (numpy.ndarray, numpy.generic):
        _add_member(array_type, "get", lambda self, stream=None: numpy.array(self))
        _add_member(array_type, "device", _DeviceOfArrays("cpu"))
    _add_member(numpy.ndarray, "set", _set)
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


def _set(array, source, stream=None):
    if (array.shape, array.dtype) != (source.shape, source.dtype):
        raise ValueError("`set` needs an array of the same shape and dtype")
    array[...] = source


def _typed(name, position):
    plain_draw = getattr(numpy.random, name)

    def draw(*args, **kwargs):
        dtype = kwargs.pop("dtype", None)
        if position is not None and len(args) > position:
            args, dtype = args[:position], args[position]
        drawn = plain_draw(*args, **kwargs)
        return drawn if dtype is None else numpy.asarray(drawn, dtype)

    # Under this name a worker process can be sent it.
    draw.__module__ = "numpy.random"
    draw.__name__ = draw.__qualname__ = name
    # Chainer's iterators find the generator there.
    vars(draw)["__self__"] = getattr(plain_draw, "__self__", None)
    return draw


def _over_any_sequence(name):
    plain_reduction = getattr(numpy, name)

    def reduction(a, axis=None, *args, **kwargs):
        if isinstance(axis, (list, type(range(0)))):
            axis = tuple(axis)
        return plain_reduction(a, axis, *args, **kwargs)

    reduction.__module__ = "numpy"
    reduction.__name__ = reduction.__qualname__ = name
    reduction.__doc__ = plain_reduction.__doc__
    return reduction


def _add_member(builtin_type, name, member):
    """GPU code fetches results by `array.get()`, and NumPy's types refuse new attributes."""
    gc.get_referents(vars(builtin_type))[0][name] = member
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(builtin_type))
