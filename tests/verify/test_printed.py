"""Which printed text counts as a difference."""

import pytest

from chainercompat.verify.differences import Tally
from chainercompat.verify.events import Recording
from chainercompat.verify.printed import compare_printed

HEADER = "epoch  main/loss  validation/main/loss  elapsed_time\n"


def compare(folder, ours, theirs, stream="stdout"):
    recordings = []
    for name, text in (("ours", ours), ("theirs", theirs)):
        (folder / name).mkdir()
        for each in ("stdout", "stderr"):
            (folder / name / each).write_text(text if each == stream else "", encoding="utf-8")
        recordings.append(Recording(folder / name, 0))
    tally = Tally()
    compare_printed(*recordings, tally, lambda slot, _: bool(slot.time_word))
    return tally


@pytest.mark.parametrize(
    ("ours", "theirs", "values"),
    [
        ("loss 0.123456789012", "loss 0.12345678901234568", 1),
        ("loss 0.201601021234", "loss 0.20160102123412345", 1),
        ("saved m.20160102.030405 at 3", "saved m.20261112.131415 at 3", 1),
        ("loss 0.1234", "loss 0.1235", 1),
        ("('loss', 0.5)", "train loss: 0.5", 1),
        ("{'b': 2L, u'a': [True, 1.5]}", "{'a': [np.True_, np.float32(1.5)], 'b': 2}", 3),
        ('{\n "b": 1,\n "a": 2\n}', '{\n "a": 2,\n "b": 1\n}', 2),
        ("Namespace(a=[1, 2], b='), 3', c=True)", "Namespace(c=True, b='), 3', a=[1, 2])", 4),
        ("namespace(a=1, b=namespace(c=2, d=3))", "namespace(b=namespace(d=3, c=2), a=1)", 3),
        ("OrderedDict([('b', 1), ('a', 2)])", "OrderedDict({'b': 1, 'a': 2})", 2),
        ("W [ 1.  2.\n  3.]", "W [1. 2. 3.]", 3),
        ("array([1, 2], dtype=int32)", "variable([1, 2])", 2),
        ("loss nan", "loss nan", 1),
        ("space Box(3, 4)", "space Box(-inf, 2.0, (3, 4), float32)", 2),
        ("a=1 b=0", "a=True b=false", 2),
        ("Sat Jan  2 03:04:05 UTC 2016 at 1", "Sat Jan  2 03:04:06 UTC 2017 at 1", 1),
        ("sys.version_info(major=2, minor=7)", "sys.version_info(major=3, minor=13)", 0),
        ("to finish: -1 day, 23:59:59.9.\nloss 1", "to finish: 0:00:00.\nloss 1", 1),
        ("loss=0.5, time=3.1, 20 images/sec (2.5s)", "loss=0.5, time=9, 7 images/sec (1.0s)", 1),
        ("2016-01-02 03:04:05,678 step 1", "2026-11-12 13:14:15,000 step 1", 1),
        ("Chainer 1.24.0 in /tmp/a/1/x <at 0x7f>", "Chainer 7.8.1 in /tmp/b/2/x <at 0x11>", 0),
        ("total [##....] 25%\n\r3 done\rloss 1", "total [###...] 50%\n\r4 done\rloss 1", 1),
        (HEADER + "1 0.5 0.7 3.2\n2 0.4     4.4", HEADER + "1 0.5 0.7 1.1\n2 0.4     2.2", 5),
        ("loss 1", "device 0\nloss 1", 1),
    ],
)
def test_same(tmp_path, ours, theirs, values):
    tally = compare(tmp_path, ours, theirs)
    assert (tally.differences, tally.values) == ([], values)


@pytest.mark.parametrize(
    ("ours", "theirs", "first"),
    [
        ("loss 0.51234", "loss 0.51244", ("loss", "0.51234", "0.51244")),
        ("a=2", "a=True", ("a", "2", "True")),
        ("accuracy 0.9", "accuracy 1.0", ("accuracy", "0.9", "1.0")),
        ("count 1000000", "count 1000001", ("count", "1000000", "1000001")),
        ('{"detached": true}', '{"detached": false}', ("detached", "true", "false")),
        ("main/loss=0.5 time=1", "main/loss=0.6 time=1", ("main/loss", "0.5", "0.6")),
        ("mean 0.3 min 0.1", "mean 0.4 min 0.1", ("mean", "0.3", "0.4")),
        ("Namespace(a=1, b=2)", "Namespace(b=1, a=2)", ("Namespace a", "1", "2")),
        ("timesteps 3", "timesteps 4", ("timesteps", "3", "4")),
        ("精度0.5", "精度0.6", ("精度", "0.5", "0.6")),
        ("testing...0.5", "testing...0.6", ("testing", "0.5", "0.6")),
        ("2016-01-02 123.45", "2016-01-02 123.95", ("", "123.45", "123.95")),
        ("2016-01-02 03:04:05,17,0.5", "2016-01-02 03:04:06,18,0.5", ("", "17", "18")),
        ("03:04:05 1200 right", "03:04:06 1300 right", ("", "1200", "1300")),
        ("loss 1", "loss nan", ("loss", "1", "nan")),
        ("loss 1\nscore 2", "loss 1", ("score", "2", "not printed")),
        ("loss 1", "loss 1\nloss 2", ("loss", "not printed", "2")),
        (
            HEADER + "1 0.5 0.7 3.2",
            HEADER + "1 0.5 0.8 3.2",
            ("validation/main/loss", "0.7", "0.8"),
        ),
    ],
)
def test_different(tmp_path, ours, theirs, first):
    found = compare(tmp_path, ours, theirs).differences[0]
    assert (found.subject, found.original, found.candidate) == first


@pytest.mark.parametrize(
    ("ours", "theirs", "named"),
    [
        ("B O O", "B B O", "the printed words"),
        ("cat\ndog", "dog\ncat", "the printed words"),
        ("rate 1e-07", "rate 9e-07", "some numbers in stdout"),
    ],
)
def test_what_differs_and_does_not_count_is_named(tmp_path, ours, theirs, named):
    tally = compare(tmp_path, ours, theirs)
    assert (tally.differences, list(tally.not_compared)) == ([], [named])


def test_stderr_counts_only_where_both_sides_write_the_same_words(tmp_path):
    tally = compare(tmp_path, "cache 3\nINFO loss 0.5", "INFO loss 0.7", "stderr")
    assert [each.original for each in tally.differences] == ["0.5"]
