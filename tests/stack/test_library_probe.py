import pytest

from chainercompat.environments.library_probe import look_up


@pytest.mark.parametrize(
    "name", ["json.loads(s=)", "json.loads(anything=)", "fractions.Fraction(numerator=)"]
)
def test_a_keyword_that_is_taken(name):
    assert look_up(name) is None


@pytest.mark.parametrize(
    "name", ["shutil.copy(gone=)", "fractions.Fraction(gone=)", "math.sqrt(x=)"]
)
def test_a_keyword_that_is_refused(name):
    assert look_up(name) == (name, "")


def test_a_missing_function_is_named_without_its_keyword():
    assert look_up("shutil.gone(a=)") == ("shutil.gone", "")


def test_a_decorator_may_take_an_old_name(tmp_path, monkeypatch):
    (tmp_path / "renaming.py").write_text(
        "import functools\n"
        "@functools.wraps(lambda new: new)\n"
        "def function(**given):\n"
        "    return given.get('old')\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    assert look_up("renaming.function(old=)") is None
