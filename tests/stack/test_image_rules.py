"""Images keep their pixels."""

import pytest

from support import oracle
from support.migration import assert_rewrites, assert_untouched, migrate, migrate_body

PYTHON2 = {"from_python": 2, "select": "image-resizing"}


def today(body):
    return oracle.run("today", migrate(oracle.program(body), from_chainer=1).files)


def test_scipy_image_functions_give_the_pixels_of_scipy_1_2():
    body = """
        import scipy.misc
        from scipy.misc import imread
        from scipy import misc as m
        ramp = np.arange(6.0).reshape(2, 3)
        m.imsave("ramp.png", ramp)
        show(imread("ramp.png").tolist())
        show(scipy.misc.imresize(ramp.astype("uint8"), (1, 3), "nearest").tolist())
        show(m.imresize(np.ones((3, 4, 8)), 50).shape, imread("ramp.png", mode="RGB").shape)
    """
    expected = """
        show([[0, 51, 102], [153, 204, 255]])
        show([[3, 4, 5]])
        show((2, 4, 3), (2, 3, 3))
    """
    assert today(body) == today(expected)
    assert "scipy." not in migrate_body(body).text


def test_python2_resizing_names_the_old_defaults():
    imports = "from PIL import Image\nfrom skimage import transform\n"
    assert_rewrites(
        f"{imports}a = Image.open(p).resize(s)\nb = transform.resize(a, s)\n",
        f"{imports}a = Image.open(p).resize(s, Image.NEAREST)\n"
        "b = transform.resize(a, s, mode='constant', anti_aliasing=False)\n",
        **PYTHON2,
    )


@pytest.mark.parametrize(
    "call", ["a = b.resize(s, 2)", "randn(4).resize(s)", "a = np.resize(b, s)"]
)
def test_other_resizing_is_left_alone(call):
    assert_untouched(f"from PIL import Image\nb = Image.open(p)\n{call}\n", **PYTHON2)
