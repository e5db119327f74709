import functools

import pytest


@functools.cache
def has_gpu():
    from chainer import cuda

    try:
        return cuda.available and cuda.cupy.cuda.runtime.getDeviceCount() > 0
    except RuntimeError:  # CuPy is there, but no driver.
        return False


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu") and not has_gpu():
        pytest.skip("needs CuPy and a GPU")


@pytest.fixture(params=["cpu", pytest.param("gpu", marks=pytest.mark.gpu)])
def xp(request):
    """NumPy, then CuPy."""
    import numpy
    from chainer import cuda

    return cuda.cupy if request.param == "gpu" else numpy
