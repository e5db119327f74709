import pytest

from support.migration import assert_same_numbers, assert_untouched


def test_mixed_types_keep_the_order_of_python_2():
    body = """
        import operator
        values = [3, 'b', None, 2.5, [1], (0,), 'a', True]
        pairs = [(1, 'x'), (1, None), (0, 2), (1, 7)]
        def second(pair):
            return pair[1]
        class Log(object):
            def __init__(self):
                self.best = self.top = None
            def add(self, score):
                if score > self.best:
                    self.best = score
                self.top = max(self.top, score)
        log = Log()
        for score in (np.float32(-1), 0.5, 0.25):
            log.add(score)
        limit = 'auto' if randn(1)[0] > 0 else 3
        ranked = list(values)
        ranked.sort(reverse=True)
        show(sorted(values), ranked, min(values), max(values), max(3, 'a'), sorted(pairs),
             sorted(pairs, key=second), sorted(pairs, key=operator.itemgetter(1)),
             max(pairs, key=lambda pair: pair[1]), log.best, log.top, 5 < limit, 1 < 2 <= limit)
    """
    assert assert_same_numbers(body, reference="1.24-py2", from_python=2).manual == []


@pytest.mark.parametrize(
    "body",
    [
        "sorted([1, 2.5, True]), max(['a', 'b']), sorted(unknown), unknown < 3",
        "sorted({'units': 3, 'name': 'mlp'}.items())",
        "sorted([(1, 'a'), (2, 'b')]), sorted([3, 'a'], key=str)",
        "def f(n=None):\n    return 0 if n is None else max(n, 1)\nf(), f(2)",
    ],
)
def test_values_of_one_type_are_left_alone(body):
    assert_untouched(body + "\n", select="mixed-ordering", from_python=2)
