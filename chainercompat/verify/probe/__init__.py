"""The part of `verify` that runs inside the user's program.

It runs on Python 2.7 and 3, on Chainer 1.24 and later, and where chainercompat is not installed:
`verify` copies this package beside a `sitecustomize`. So it imports its own modules relatively,
and has no annotations.
"""

SETTINGS_VARIABLE = "CHAINERCOMPAT_PROBE"
# The file that every recorded process keeps mapped.
RECORDED_MARK = "recorded"
# Holds the traceback of each error that ended a Python.
UNCAUGHT_FILE = "uncaught"
# Holds the version of the libjpeg with which Pillow read a picture.
JPEG_DECODER_FILE = "jpeg-decoder"
