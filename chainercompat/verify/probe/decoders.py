"""Notes the library with which Pillow reads a JPEG in colour. Each gives other pixels."""

from __future__ import absolute_import

import importlib
import os

from . import JPEG_DECODER_FILE
from .importing import on_import


def note_jpeg_decoder(folder):
    # No event, which would make a worker that only loads pictures count as one that computes.
    path = os.path.join(folder, JPEG_DECODER_FILE)

    def watch():
        plugin = importlib.import_module("PIL.JpegImagePlugin")
        read_header = vars(plugin.JpegImageFile)["_open"]

        def _open(picture):
            read_header(picture)
            if picture.mode != "L" and not os.path.exists(path):
                with open(path, "w") as file:
                    file.write(getattr(plugin.Image.core, "jpeglib_version", ""))

        plugin.JpegImageFile._open = _open

    on_import(["PIL.JpegImagePlugin"], watch)
