"""The fixed table of which package gives which module. No name outside it is ever guessed."""

from __future__ import annotations

import re

from packaging.utils import canonicalize_name

_NAMED_AS_THEIR_MODULE = """
    albumentations Augmentor cached_property chainer_chemistry chainercv chainermn chainerrl
    chainerui click cloudpickle colorama configargparse cycler Cython dill docopt dominate easydict
    editdistance fastcache fire flask funcsigs future gdown gensim graphviz gym h5py hyperopt
    hypothesis imageio imgaug ipdb IPython ipywidgets janome jieba jinja2 joblib Levenshtein librosa
    lmdb lxml matplotlib mock more_itertools moviepy mpi4py msgpack munkres music21 natsort networkx
    nibabel nltk nose numba numexpr onnx onnxruntime openpyxl optuna pandas plotly pretty_midi
    prettytable psutil pycocotools pydicom pydot pydub pygame pyglet pymongo pyparsing pytest pytz
    pyworld rdkit redis regex requests resampy sacrebleu scipy seaborn sentencepiece setproctitle
    setuptools shapely SimpleITK simplejson soundfile spacy statsmodels sympy tables tabulate
    tensorboardX termcolor tifffile tinysegmenter toml toolz tornado tqdm trimesh ujson unidecode
    werkzeug xgboost xlrd xmltodict
"""
_NAMED_OTHERWISE = {
    "Bio": "biopython",
    "absl": "absl-py",
    "MeCab": "mecab-python3",
    "OpenGL": "pyopengl",
    "PIL": "pillow",
    "attr": "attrs",
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python-headless",
    "dateutil": "python-dateutil",
    "distutils": "setuptools",
    "gflags": "python-gflags",
    "mpl_toolkits": "matplotlib",
    "onnx_chainer": "onnx",
    "past": "future",
    "pkg_resources": "setuptools",
    "progressbar": "progressbar2",
    "pylab": "matplotlib",
    "pywt": "pywavelets",
    "serial": "pyserial",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "yaml": "pyyaml",
    "zmq": "pyzmq",
}
# Chainer and chainercompat bring these.
_PROVIDED = {
    "chainer": "chainer",
    "chainercompat": "chainercompat",
    "chainerx": "chainer",
    "filelock": "filelock",
    "google.protobuf": "protobuf",
    "numpy": "numpy",
    "six": "six",
    "typing_extensions": "typing-extensions",
}
_FOR_A_GPU = {"cupy": "cupy", "cupyx": "cupy", "pycuda": "pycuda", "skcuda": "scikit-cuda"}
# Each is a gigabyte, and in a Chainer project mostly serves one script that converts weights.
_OTHER_FRAMEWORKS = ("keras", "mxnet", "tensorflow", "theano", "torch", "torchvision")

PACKAGE_OF_MODULE: dict[str, str] = {
    **{name: canonicalize_name(name) for name in _NAMED_AS_THEIR_MODULE.split()},
    **{name: name for name in _OTHER_FRAMEWORKS},
    **_NAMED_OTHERWISE,
    **_PROVIDED,
    **_FOR_A_GPU,
}
PROVIDED = frozenset(_PROVIDED.values())
#: The releases of setuptools that still have each module.
BUILD_TOOLS = {"distutils": "setuptools", "pkg_resources": "setuptools<81"}

#: What a name of Chainer's, SciPy's or chainercompat's imports only when it is called.
MODULE_BEHIND_NAME = {
    **dict.fromkeys(("HDF5Deserializer", "HDF5Serializer", "load_hdf5", "save_hdf5"), "h5py"),
    **dict.fromkeys(("ImageDataset", "LabeledImageDataset", "scipy_misc"), "PIL"),
    **dict.fromkeys(("GoogLeNet", "VGG16Layers", "VGG19Layers"), "PIL"),
    **dict.fromkeys(("ResNet50Layers", "ResNet101Layers", "ResNet152Layers"), "PIL"),
    **dict.fromkeys(("imread", "imresize", "imrotate", "imsave", "toimage"), "PIL"),
    **dict.fromkeys(("PlotReport", "VariableStatisticsPlot"), "matplotlib"),
}
LIBRARIES_WITH_LATE_IMPORTS = frozenset({"chainer", "chainercompat", "scipy"})

# Names in conda files, and names that the index has since given up.
_PRESENT_NAMES = {
    "matplotlib-base": "matplotlib",
    "msgpack-python": "msgpack",
    "opencv": "opencv-python-headless",
    "opencv3": "opencv-python-headless",
    "pil": "pillow",
    "py-opencv": "opencv-python-headless",
    "pytables": "tables",
    "pytorch": "torch",
    "rdkit-pypi": "rdkit",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
}
# Two packages that give one module overwrite each other's files.
_VARIANTS = {
    "opencv-contrib-python": "opencv-python-headless",
    "opencv-contrib-python-headless": "opencv-python-headless",
    "opencv-python": "opencv-python-headless",
    "pillow-simd": "pillow",
    "progressbar": "progressbar2",
    "progressbar33": "progressbar2",
}
_GPU_PACKAGE = re.compile(r"(cupy|chainer-cuda-deps|nvidia|cudnn|cudatoolkit)(-.*)?|.*-gpu|pynvrtc")
_BACKPORT = re.compile(
    r"argparse|backports-.*|configparser|dataclasses|distribute|enum34|functools32|futures|importlib"
    r"|ipaddress|ordereddict|pathlib|pkg-resources|statistics|subprocess32|typing|wsgiref"
)


def present_name(package: str) -> str:
    name = canonicalize_name(package)
    return _PRESENT_NAMES.get(name, name)


def usual_variant(package: str) -> str:
    """The package in the table that gives the same module."""
    return _VARIANTS.get(package, package)


def variants_of(package: str) -> list[str]:
    usual = usual_variant(package)
    return [package, usual, *(name for name, it in _VARIANTS.items() if it == usual)]


def modules_of(package: str) -> list[str]:
    return [name for name, it in PACKAGE_OF_MODULE.items() if it == usual_variant(package)]


def serves_only_a_gpu(package: str) -> bool:
    return package in _FOR_A_GPU.values() or bool(_GPU_PACKAGE.fullmatch(package))


def is_other_framework(package: str) -> bool:
    return package in _OTHER_FRAMEWORKS


def is_backport(package: str) -> bool:
    """Whether Python 3 has it built in. Several of these break Python 3 when installed."""
    return bool(_BACKPORT.fullmatch(package))
