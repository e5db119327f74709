import pytest

from support.migration import assert_untouched, migrate_body

ONLY = {"select": "link-signatures"}


@pytest.mark.parametrize("reader", ["getargspec", "getfullargspec", "signature"])
def test_reading_the_signature_of_a_link_is_reported(reader):
    body = f"import inspect\nshow(inspect.{reader}(L.BatchNormalization(3).__call__))\n"
    assert migrate_body(body, **ONLY).manual == ["link-signatures"]


def test_the_signature_of_a_function_is_left_alone():
    assert_untouched("import inspect\nshow(inspect.signature(show))\n", **ONLY)
