import pytest

from support.migration import assert_rewrites, assert_same_numbers, assert_untouched

MASKS = "x = np.arange(4.0)\na, b = x > 0, x > 2\n"


def test_masks_give_the_same_numbers():
    assert_same_numbers(
        """
        x = np.array([1, np.nan, 3, -2])
        a, b = x > 0, x > 2
        for _ in range(3):
            b = -b
        show([x[-np.isnan(x)], a - b + 1, (a - b - a) * 2, 3 * -a, -(a & b) * 1, int(-a[0])])
        """,
        reference="1.24-numpy-1.12",
    )


@pytest.mark.parametrize(
    ("before", "after"),
    [("a - b + 1", "(a ^ b) + 1"), ("-(a | b)", "~(a | b)"), ("(a - b).sum()", "(a ^ b).sum()")],
)
def test_the_operands_stay_together(before, after):
    assert_rewrites(f"{MASKS}y = {before}\n", f"{MASKS}y = {after}\n")


def test_what_may_be_a_number_is_left_alone():
    assert_untouched(
        MASKS
        + "y = [1 - a, a - x, -a.sum(), -(a * 1), -(x is None), -(x == None), -(0 < x[0] < 2)]\n"
        + "def sign(p, q):\n    return (p > q) - (p < q)\n"
        + "def negated(p):\n    return -p\n"
        + "z = negated(a), negated(x)\n"
        + "c = x[0] > 0\nc += 1\nd = -c\n"
        + "e = a if y else x\nf = -e\n"
        + "x[0] = a[0]\ng = x[0]\nh = -g\n"
    )
