"""SciPy."""

from chainercompat.migration.api.libraries import SCIPY
from chainercompat.migration.rules import Call

from .._rows import Default, Function, Moved, Removed, Risk, Row, moved

_IMAGES, _SHIMS = "scipy-images", "chainercompat.scipy_misc"
_IMAGE_FUNCTIONS = "bytescale fromimage imread imresize imrotate imsave toimage"
_READ_IMAGE = "`np.array(PIL.Image.open(path).convert(mode))`"
_RESCALED = "; it first stretched any array but uint8 to 0..255"
# What to write under `--plain`.
_WITHOUT_SHIMS = {
    "misc.imread": _READ_IMAGE,
    "ndimage.imread": _READ_IMAGE,
    "misc.imsave": f"`PIL.Image.fromarray(x).save(path)`{_RESCALED}",
    "misc.toimage": f"`PIL.Image.fromarray(x)`{_RESCALED}",
    "misc.imresize": (
        f"`np.array(PIL.Image.fromarray(x).resize((width, height), PIL.Image.BILINEAR))`{_RESCALED}"
    ),
    "misc.imrotate": f"`np.array(PIL.Image.fromarray(x).rotate(angle))`{_RESCALED}",
    "misc.imshow": "`matplotlib.pyplot.imshow`",
    "misc.fromimage": "`np.array(image)`",
    "misc.bytescale": "`skimage.exposure.rescale_intensity(x, out_range=np.uint8)`",
}
# Not `sqrt` and `log`, which gave complex numbers where NumPy's give NaN.
_FROM_NUMPY = """
    absolute amax amin arange argmax argmin argsort array asarray ceil concatenate cos cumsum diag
    dot exp eye float32 float64 floor hstack inf int16 int32 int64 isnan linspace maximum mean
    median minimum nan ndarray newaxis ones pi reshape sin std sum tanh tile transpose uint8 vstack
    where zeros zeros_like
"""
_WINDOWS = "bartlett blackman boxcar gaussian hamming hann hanning:hann kaiser triang tukey"
_INTEGRALS = "trapz:trapezoid cumtrapz:cumulative_trapezoid"


def _is_left_unsorted(call: Call) -> bool:
    """An author who sorts the entries by both indices has put them in one order."""
    file = call.file
    return all(file.scope(it) is not file.scope(call.node) for it in file.attributes("lexsort"))


ROWS: list[Row] = [
    *moved(SCIPY["1.3"], "scipy.misc", "logsumexp comb factorial", "scipy.special"),
    *moved(SCIPY["1.3"], "scipy.misc", _IMAGE_FUNCTIONS, _SHIMS, _IMAGES),
    *moved(SCIPY["1.3"], "scipy.ndimage", "imread", _SHIMS, _IMAGES),
    *(Removed(SCIPY["1.3"], f"scipy.{name}", text) for name, text in _WITHOUT_SHIMS.items()),
    *moved(SCIPY["1.9"], "scipy.linalg", "pinv2:pinv", "scipy.linalg"),
    Removed(SCIPY["1.9"], "scipy.stats.itemfreq", "`np.unique(x, return_counts=True)`"),
    Default(
        SCIPY["1.11"],
        Function("scipy.stats", "mode", "a, axis, nan_policy"),
        "keepdims",
        "True",
        "the result loses the axis",
    ),
    Risk(
        SCIPY["1.11"],
        Function("scipy.sparse", "find"),
        "`find` lists entries row by row, not column by column; "
        "if their order matters, index each array with `np.lexsort((rows, columns))`",
        _is_left_unsorted,
        "sparse-find",
    ),
    *moved(SCIPY["1.12"], "scipy", _FROM_NUMPY, "numpy"),
    *moved(SCIPY["1.12"], "scipy", "rand randn", "numpy.random"),
    Moved(SCIPY["1.12"], "scipy.random", "numpy.random"),
    *moved(SCIPY["1.12"], "scipy", "sqrt log log2 log10", "numpy.lib.scimath"),
    *moved(SCIPY["1.13"], "scipy.signal", _WINDOWS, "scipy.signal.windows"),
    *moved(SCIPY["1.14"], "scipy.integrate", _INTEGRALS, "scipy.integrate"),
    Removed(
        SCIPY["1.14"],
        "scipy.integrate.simps",
        "`simpson`, which treats an even number of samples in another way",
    ),
    Removed(SCIPY["1.14"], "scipy.interpolate.interp2d", "`RectBivariateSpline`"),
    Removed(SCIPY["1.15"], "scipy.misc.face", "`scipy.datasets.face`, which downloads it"),
    Removed(SCIPY["1.15"], "scipy.misc.ascent", "`scipy.datasets.ascent`, which downloads it"),
]
