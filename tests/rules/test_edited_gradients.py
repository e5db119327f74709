import pytest

from support.migration import assert_same_numbers, assert_untouched

PROGRAM = """
class Damp(chainer.Function):
    def forward(self, inputs):
        return inputs[0] * 1,

    def backward(self, inputs, grads):
        {}
        return gy,

x = Variable(np.array([[1, -2], [3, 4]], np.float32))
F.sum(Damp()(x)).backward()
show(x.grad)
"""


def program(lines):
    return PROGRAM.format("\n        ".join(lines))


@pytest.mark.parametrize(
    "lines",
    [
        ["gy, = grads", "gy *= np.array([0.5, 2.0])"],
        ["gy = grads[0]", "gy[inputs[0] < 0] = 0"],
        ["grads[0][0] += 1", "gy = grads[0]"],
        ["gy = grads[0]", "gy = gy.reshape(2, 2).T", "np.negative(gy, out=gy)"],
        ["for gy in grads:", "    gy.fill(3)"],
    ],
)
def test_backward_may_write_to_the_gradient_of_a_sum(lines):
    assert_same_numbers(program(lines))


def test_plain_code_writes_to_copies_and_says_so():
    migrated = assert_same_numbers(program(["gy, = grads", "gy *= -1"]), plain=True)
    assert migrated.manual == ["edited-gradients"]


@pytest.mark.parametrize(
    "lines",
    [
        ["gy, = grads", "gy = gy.copy()", "gy *= 2"],
        ["gy = np.zeros_like(grads[0])", "gy += grads[0]"],
    ],
)
def test_writing_to_another_array_needs_nothing(lines):
    assert_untouched(program(lines), select="edited-gradients")
