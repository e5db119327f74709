"""scikit-image."""

from chainercompat.migration.api.libraries import SCIKIT_IMAGE

from .._conditions import absent, all_of, any_of, equals, is_name, unless
from .._rows import ArgumentChanged, Default, Function, KeywordRenamed, Removed, Risk, Row, moved

_RESIZING = "image-resizing"
_RESAMPLING = "order, mode, cval, clip, preserve_range"
_RESIZE = Function("skimage.transform", "resize", f"image, output_shape, {_RESAMPLING}")
_RESCALE = Function("skimage.transform", "rescale", f"image, scale, {_RESAMPLING}")
_HOG = Function(
    "skimage.feature", "hog", "image, orientations, pixels_per_cell, cells_per_block, block_norm"
)
_SIMILARITY = Function("skimage.metrics", "structural_similarity")
_WITH_CHANNELS = (_RESCALE, _SIMILARITY, Function("skimage.filters", "gaussian"))
_MORPHOLOGY = Function("skimage.morphology", "dilation erosion opening closing")
_METRICS = """
    compare_psnr:peak_signal_noise_ratio compare_mse:mean_squared_error
    compare_nrmse:normalized_root_mse compare_ssim:structural_similarity
"""
_GUESSES_CHANNELS = absent("multichannel", "channel_axis")
_COLOUR = "the colour axis is scaled too"


def _resampling(callee: Function) -> list[Row]:
    release = SCIKIT_IMAGE["0.15"]
    return [
        Default(release, callee, "mode", "{'constant'}", "edges are reflected", rule=_RESIZING),
        Default(
            release, callee, "anti_aliasing", "False", "shrinking smooths first", rule=_RESIZING
        ),
    ]


def _channels(callee: Function) -> list[Row]:
    release, name = SCIKIT_IMAGE["0.21"], "multichannel"
    return [
        ArgumentChanged(release, callee, name, "channel_axis", "-1", equals(name, True)),
        ArgumentChanged(release, callee, name, "channel_axis", "None", equals(name, False)),
        ArgumentChanged(
            release,
            callee,
            name,
            "channel_axis",
            "-1 if {multichannel} else None",
            unless(any_of(equals(name, True), equals(name, False))),
        ),
    ]


ROWS: list[Row] = [
    *_resampling(_RESIZE),
    *_resampling(_RESCALE),
    Default(SCIKIT_IMAGE["0.15"], _HOG, "block_norm", "{'L1'}", "blocks are normalised by L2-Hys"),
    Default(
        SCIKIT_IMAGE["0.16"],
        _RESCALE,
        "channel_axis",
        "2 if {image}.ndim == 3 else None",
        _COLOUR,
        all_of(_GUESSES_CHANNELS, is_name("image")),
        _RESIZING,
    ),
    Risk(
        SCIKIT_IMAGE["0.16"],
        _RESCALE,
        f"{_COLOUR}: name it with `channel_axis=`",
        all_of(_GUESSES_CHANNELS, unless(is_name("image"))),
        _RESIZING,
    ),
    KeywordRenamed(SCIKIT_IMAGE["0.16"], _HOG, "visualise", "visualize"),
    KeywordRenamed(SCIKIT_IMAGE["0.16"], Function("skimage.io", "imread"), "as_grey", "as_gray"),
    *moved(SCIKIT_IMAGE["0.18"], "skimage.measure", _METRICS, "skimage.metrics"),
    *moved(
        SCIKIT_IMAGE["0.19"],
        "skimage.color",
        "rgb2grey:rgb2gray grey2rgb:gray2rgb",
        "skimage.color",
    ),
    *moved(SCIKIT_IMAGE["0.19"], "skimage.morphology", "watershed", "skimage.segmentation"),
    *moved(SCIKIT_IMAGE["0.19"], "skimage.util", "pad", "numpy"),
    Default(
        SCIKIT_IMAGE["0.19"],
        Function("skimage.color", "label2rgb", "label, image, colors, alpha, bg_label"),
        "bg_label",
        "-1",
        "label 0 is the background, and gets no colour",
    ),
    Removed(SCIKIT_IMAGE["0.19"], "skimage.draw.circle", "`disk((row, column), radius)`"),
    Risk(
        SCIKIT_IMAGE["0.20"],
        _SIMILARITY,
        "float images need `data_range=`, which was taken to be 2",
        absent("data_range"),
    ),
    *moved(
        SCIKIT_IMAGE["0.21"],
        "skimage.feature",
        "greycomatrix:graycomatrix greycoprops:graycoprops",
        "skimage.feature",
    ),
    KeywordRenamed(SCIKIT_IMAGE["0.21"], _MORPHOLOGY, "selem", "footprint"),
    *(row for callee in _WITH_CHANNELS for row in _channels(callee)),
]
