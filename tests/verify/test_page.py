"""The HTML report."""

import math
from html.parser import HTMLParser

from chainercompat.verify import page
from chainercompat.verify.verdict import Failure, Place, Result, Row, Stack, Verdict

MARKUP = '<img src=x>"&amp;</td>$body'


class Page(HTMLParser):
    def __init__(self, verdict):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(page.render(verdict, ["python", MARKUP]))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def all(self, name):
        return [attributes for tag, attributes in self.tags if tag == name]


def test_the_programs_text_stays_text():
    place = Place(MARKUP, 1, MARKUP)
    row = Row(1, "printed", MARKUP, MARKUP, MARKUP, None, place)
    different = Verdict(Result.DIFFERENT, MARKUP, "the port", rows=[row], place=place, cause=MARKUP)
    crashed = Verdict(Result.CRASHED, MARKUP, "the port", failure=Failure("original", 1, MARKUP))
    for verdict, count in ((different, 11), (crashed, 3)):
        parsed = Page(verdict)
        assert not parsed.all("img")
        assert parsed.text.count(MARKUP) == count


def test_two_curves_that_skip_nan_and_stay_small():
    losses = [1.0, math.nan, 0.5], [1.0, 0.7, 0.6]
    lines = Page(Verdict(Result.SAME, "", "", losses=losses)).all("polyline")
    assert [len(line["points"].split()) for line in lines] == [2, 3]
    flat = [0.0] * 100_000
    assert len(page.render(Verdict(Result.SAME, "", "", losses=(flat, flat)), [])) < 50_000


def test_quoted_code_is_set_as_code_but_a_source_line_keeps_its_backticks():
    place = Place("a.py", 1, "print `x`")
    row = Row(1, "loss", "", "1", "2", 1.0, place)
    verdict = Verdict(Result.DIFFERENT, "", "the port", rows=[row], place=place, cause="use `a<b`")
    html = page.render(verdict, [])
    assert "use <code>a&lt;b</code>" in html
    assert "print `x`" in html


def test_the_legend_names_each_side_and_its_stack():
    stacks = {"original": Stack("2.7.18", "4.5.0"), "candidate": Stack("3.13.0", "7.8.1")}
    text = Page(Verdict(Result.SAME, "", "the port", stacks=stacks, losses=([1], [1]))).text
    assert "The original, on Chainer 4.5.0 with Python 2.7" in text
    assert "The port, on Chainer 7.8.1 with Python 3.13" in text
