"""A number is let off as a time only with a reason, and the verdict owns up to a weak one."""

import pytest

from chainercompat.verify.clocks import Clocks
from chainercompat.verify.differences import Tally
from chainercompat.verify.events import Event, Site
from chainercompat.verify.printed import Output, compare_outputs
from chainercompat.verify.sides import Side

PROGRAM = "import time\nspent = time.time()\nprint(spent)\nprint(result)\n"
PRINTS_A_TIME, PRINTS_A_RESULT = 3, 4


def output(lines):
    """`lines` maps a line of the program to what it printed."""
    text, writes = "", []
    for line, printed in lines.items():
        facts = {"offset": len(text), "by_worker": False}
        writes.append(Event("print", 1, 0.0, "stdout", Site("main.py", line), {}, facts))
        text += printed + "\n"
    return Output(text.encode(), "stdout", writes)


def judge(folder, first, second, other):
    """The original's values that count as different, and what is named as not compared."""
    (folder / "main.py").write_text(PROGRAM)
    clocks = Clocks(Side("the original", folder, {folder / "main.py"}))

    def differing(lines, excused):
        found = compare_outputs(output(first), output(lines), Tally(), excused, "printed")
        return [each.original for each in found]

    assert not differing(second, lambda slot, write: clocks.learn(slot, write, True))
    return differing(other, clocks.excuses), list(clocks.left_out())


@pytest.mark.parametrize("word", ["eta", "mean speed:", "throughput ="])
def test_a_word_alone_does_not_make_a_result_a_time(tmp_path, word):
    ours, theirs = ({PRINTS_A_RESULT: f"{word} {value}"} for value in (0.1, 0.2))
    assert judge(tmp_path, ours, ours, theirs) == (["0.1"], [])


def test_a_speed_that_varies_is_a_time_wherever_it_is_printed(tmp_path):
    runs = ({PRINTS_A_RESULT: f"speed {value}"} for value in (0.1, 0.2, 0.3))
    assert judge(tmp_path, *runs) == ([], ["times"])


@pytest.mark.parametrize(
    ("line", "text", "word"),
    [(PRINTS_A_TIME, "eta {}", "eta"), (PRINTS_A_RESULT, "{} min", "min")],
)
def test_a_time_that_was_not_seen_to_vary_is_named(tmp_path, line, text, word):
    ours, theirs = ({line: text.format(value)} for value in (0.1, 0.2))
    assert judge(tmp_path, ours, ours, theirs) == ([], [f"the number beside `{word}` in stdout"])


def test_a_bare_time_does_not_excuse_a_bare_result(tmp_path):
    first, second, other = (
        {PRINTS_A_TIME: time, PRINTS_A_RESULT: result}
        for time, result in (("1.1", "0.5"), ("1.2", "0.5"), ("1.3", "0.6"))
    )
    assert judge(tmp_path, first, second, other) == (["0.5"], ["times"])
