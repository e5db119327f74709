"""The arguments that other libraries' functions took by position, in Chainer's time.

A rule may name an argument of such a call only if the function has a row here.
"""

from __future__ import annotations

_RESAMPLING = "order, mode, cval, clip, preserve_range"
PICKLE_MODULES = ("pickle", "cPickle", "_pickle", "six.moves.cPickle")

PARAMETERS: dict[str, str] = {
    "cgi.escape": "s, quote",
    "h5py.File": "name, mode, driver",
    "numpy.array": "object, dtype",
    "numpy.asanyarray": "a, dtype, order",
    "numpy.asarray": "a, dtype, order",
    "numpy.asfarray": "a, dtype",
    "numpy.load": "file, mmap_mode, allow_pickle, fix_imports, encoding",
    "skimage.transform.rescale": f"image, scale, {_RESAMPLING}, multichannel, anti_aliasing",
    "skimage.transform.resize": f"image, output_shape, {_RESAMPLING}, anti_aliasing",
    "yaml.load": "stream, Loader",
    "yaml.load_all": "stream, Loader",
    **{f"{module}.load": "file" for module in PICKLE_MODULES},
    **{f"{module}.loads": "data" for module in PICKLE_MODULES},
}
