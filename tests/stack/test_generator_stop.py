from support import oracle
from support.migration import assert_untouched, migrate


def test_generators_end_as_on_python_2():
    source = oracle.program("""
        def until_zero(rows):
            for row in rows:
                if not row: raise StopIteration()
                yield row

        def pairs(rows):
            rows = iter(rows)
            while True:
                yield [next(rows) for _ in range(2)]
                if rows is None:
                    raise StopIteration
            yield 'never'

        show(list(until_zero([1, 2, 0, 3])), list(pairs([1, 2, 3, 4, 5])))
    """)
    assert oracle.run("today", migrate(source).files) == [[1, 2], [[1, 2], [3, 4]]]


def test_a_stop_that_leaves_no_generator_stays():
    assert_untouched("""
        def step(rows):
            raise StopIteration

        def careful(rows):
            while next(rows, None):
                try:
                    yield next(rows)
                    raise StopIteration
                except (KeyError, StopIteration):
                    yield 0
    """)
