"""A seed gives the negative samples that it gave, also from a large vocabulary."""

import pytest

from support import oracle
from support.migration import assert_same_numbers, assert_untouched, migrate

SAMPLING = """
    counts = 10**6 // np.arange(1, 20000)
    links = [L.NegativeSampling(2, counts, 3), L.BlackOut(2, counts, 3)]
    links.append(L.BlackOut(2, [3, 2, 1], 3))
    samplers = [link.sampler for link in links] + [chainer.utils.WalkerAlias(counts)]
    show([str(each.sample((500, 200)).sum()) for each in samplers],
         [str(each.threshold.view('i').sum(dtype='l')) for each in samplers[1:]],
         str(samplers[3].sample_cpu((2, 3)).dtype))
"""


@pytest.mark.parametrize("release", [1, 5, 6])
def test_the_samples_are_kept(release):
    body = SAMPLING.replace("sample_cpu", "sample") if release == 6 else SAMPLING
    migrated = assert_same_numbers(body, from_chainer=release, reference=oracle.STACK_OF[release])
    assert not migrated.manual


def test_the_link_in_functions_is_kept_too():
    assert (
        "v1.NegativeSampling("
        in migrate("import chainer\nchainer.functions.NegativeSampling(2, n, 3)\n").text
    )


@pytest.mark.parametrize("settings", [{"from_chainer": 6}, {"target": 2}])
def test_a_sampler_that_draws_the_same_is_left_alone(settings):
    assert_untouched("L.BlackOut(2, counts, 3)\n", **settings)


@pytest.mark.parametrize(
    ("seed", "manual"), [("", []), ("numpy.random.seed(1)", ["negative-samples"])]
)
def test_plain_reports_only_a_seeded_project(seed, manual):
    source = f"import chainer, numpy\n{seed}\nchainer.links.BlackOut(2, counts, 3)\n"
    assert migrate(source, plain=True).manual == manual
