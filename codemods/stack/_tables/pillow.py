"""Pillow."""

from chainercompat.migration.api.libraries import PILLOW
from chainercompat.migration.queries.library_use import predates
from chainercompat.migration.rules import Call

from .._conditions import absent, all_of, equals, given, is_statement, unless
from .._rows import DEFAULTS, Condition, Default, Method, Rewritten, Row, moved

_IMAGE = "PIL.Image.Image"
_RESIZING = "image-resizing"


def _has_decimal_weights(call: Call) -> bool:
    return predates(call.file, PILLOW["4.3"])


def _grey_levels(options: str, is_of_that_time: Condition) -> Row:
    return Rewritten(
        PILLOW["7.0"],
        Method(_IMAGE, "convert", "mode, matrix"),
        "{@chainercompat.old_pillow.convert}({self}, {mode}, " + options + "{...})",
        "grey levels are rounded to the nearest, not down",
        all_of(equals("mode", "L", "LA"), absent("matrix"), is_of_that_time),
        DEFAULTS,
        is_silent=True,
    )


ROWS: list[Row] = [
    *moved(PILLOW["3.0"], "PIL.Image", "fromstring:frombytes", "PIL.Image"),
    Rewritten(
        PILLOW["7.0"],
        Method(_IMAGE, "resize", "size, resample"),
        "{self}.resize({size}, {@PIL.Image.NEAREST}, {...})",
        "the default filter is bicubic",
        # The `resize` of an array, a dataset or a window works in place, and is a statement.
        all_of(given("size"), absent("resample"), unless(is_statement)),
        _RESIZING,
        is_silent=True,
    ),
    Default(
        PILLOW["7.0"],
        Method(_IMAGE, "thumbnail", "size, resample"),
        "reducing_gap",
        "None",
        "`thumbnail` shrinks in two steps",
        rule=_RESIZING,
    ),
    _grey_levels("", _has_decimal_weights),
    _grey_levels("binary_weights=True, ", unless(_has_decimal_weights)),
    *moved(
        PILLOW["10.0"], "PIL.Image", "ANTIALIAS:LANCZOS LINEAR:BILINEAR CUBIC:BICUBIC", "PIL.Image"
    ),
    Rewritten(
        PILLOW["10.0"],
        Method("PIL.ImageDraw.ImageDraw", "textsize", "text, font"),
        "{self}.textbbox((0, 0), {text}, {...})[2:]",
    ),
    Rewritten(
        PILLOW["10.0"],
        Method("PIL.ImageFont.FreeTypeFont", "getsize", "text", is_common=True),
        "{self}.getbbox({text})[2:]",
    ),
]
