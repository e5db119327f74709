from support.migration import assert_same_numbers, assert_untouched


def test_text_divides_as_on_python_2():
    body = """
        n = 7
        for text in json.loads('["1/10", " n / 2 / 2.", "[n / k for k in (2, -2)]", "\\'a/b\\'"]'):
            print(json.dumps(eval(text)))
        show(eval('n / 2'), [eval(each, {'n': 9}) for each in 'n/2 -n/2. n//4'.split()])
    """
    assert_same_numbers(body, reference="1.24-py2", from_python=2)


def test_text_that_builds_a_name_is_left_alone():
    body = "eval('1 + 2'), eval('net.l%d' % i)\n"
    assert_untouched(body, select="evaluated-division", from_python=2)
