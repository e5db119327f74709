import pytest

from support.command import verify

PROGRAM = """\
import chainer.functions as F
import numpy as np

class Settings(object):
    def __init__(self, slope):
        for name, value in locals().items():
            setattr(self, name, value)

settings = Settings({slope})
x = F.tanh(-np.ones(3, 'f'))
y = F.leaky_relu(x, settings.slope)
print(F.sum(y).data)
"""


@pytest.mark.parametrize("python", [2, 3])
def test_looking_for_the_line_does_not_disturb_code_that_uses_its_locals(tmp_path, python):
    original, port = ({"main.py": PROGRAM.format(slope=slope)} for slope in (0.2, 0.3))
    verdict = verify(tmp_path, original, port, from_chainer=1, from_python=python)
    assert verdict["verdict"] == "different"
    assert "leaky_relu" in str(verdict["first_difference"])
