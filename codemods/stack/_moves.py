"""Names outside NumPy and Chainer that have only changed their spelling."""

from ._names import table

_ABSTRACT_CLASSES = """
    Callable Container Generator Hashable ItemsView Iterable Iterator KeysView Mapping MappingView
    MutableMapping MutableSequence MutableSet Sequence Set Sized ValuesView
"""
_NUMPY_IN_SCIPY = """
    arange argmax argmin array asarray concatenate cos dot exp eye float32 float64 hstack inf int32
    linspace mean ones pi sin sum uint8 vstack where zeros
"""

MOVES = {
    **table("collections", _ABSTRACT_CLASSES, "collections.abc"),
    **table("base64", "encodestring:encodebytes decodestring:decodebytes", "base64"),
    **table("cgi", "parse_qs parse_qsl", "urllib.parse"),
    **table("PIL.Image", "ANTIALIAS:LANCZOS LINEAR:BILINEAR CUBIC:BICUBIC", "PIL.Image"),
    **table("scipy", _NUMPY_IN_SCIPY, "numpy"),
    **table("scipy.misc", "logsumexp comb factorial", "scipy.special"),
    "configparser.SafeConfigParser": "configparser.ConfigParser",
    "fractions.gcd": "math.gcd",
    "imp.new_module": "types.ModuleType",
    "imp.reload": "importlib.reload",
    "pipes.quote": "shlex.quote",
    "sklearn.cross_validation.train_test_split": "sklearn.model_selection.train_test_split",
    "sklearn.externals.joblib": "joblib",
    "time.clock": "time.process_time",
}

_IMAGE_FUNCTIONS = "bytescale fromimage imread imresize imrotate imsave toimage"
IMAGE_MOVES = {
    **table("scipy.misc", _IMAGE_FUNCTIONS, "chainercompat.scipy_misc"),
    **table("scipy.ndimage", "imread", "chainercompat.scipy_misc"),
}
