"""Python 2 ordered the values of a table of options, whose types no analysis sees."""

from support.migration import assert_same_numbers, assert_untouched


def test_options_are_sorted_by_value_as_python_2_did():
    code = """
        def names(table):
            return [name for name, _ in sorted(table.items(), key=lambda pair: pair[1])]

        def run(**options):
            show(names(options), names({'b': 0, 'a': 1}))

        import json
        run(**json.loads('{"rate": 0.5, "file": null, "name": "adam", "size": 32}'))
    """
    assert assert_same_numbers(code, "1.24-py2", from_python=2).manual == []


def test_a_table_of_counts_needs_no_key():
    code = "ranked = sorted({'a': 1}.items(), key=lambda pair: pair[1])\n"
    assert_untouched(code, from_python=2, select="mixed-ordering")
