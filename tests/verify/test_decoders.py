"""The Pillow of 2017 reads a JPEG as other pixels than today's."""

import numpy as np
import pytest
from PIL import Image

from support.command import verify
from support.oracle import program

READING = """
    from PIL import Image

    x = np.asarray(Image.open("photo.jpg"), "f").reshape(1, 768) / 255
    show(L.Linear(768, 2)(Variable(x)).data)
"""


@pytest.mark.parametrize(("encoding", "expected"), [("JPEG", "different"), ("PNG", "same")])
def test_the_decoder_is_named_as_the_cause_and_its_cure_works(tmp_path, encoding, expected):
    (tmp_path / "src").mkdir()
    pixels = np.random.RandomState(0).randint(0, 256, (16, 16, 3)).astype("uint8")
    Image.fromarray(pixels).save(tmp_path / "src/photo.jpg", encoding)
    verdict = verify(tmp_path, {"main.py": program(READING), "requirements.txt": "chainer==1.24.0"})
    assert verdict["verdict"] == expected
    if expected == "different":
        assert "libjpeg-turbo" in verdict["first_difference"]["cause"]
