import pytest

from support.migration import assert_rewrites, assert_same_numbers, assert_untouched, migrate_body


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("F.relu(x, use_cudnn=False)", "F.relu(x)"),
        ("F.relu( x , False )", "F.relu( x )"),
        ("F.relu(use_cudnn=True, x=(x))", "F.relu(x=(x))"),
        ("F.softmax(x, True, 2)", "F.softmax(x, axis=2)"),
        ("F.softmax(x,\n          use_cudnn=c)", "F.softmax(x)"),
        ("F.softmax(x, c,\n          axis=2)", "F.softmax(x,\n          axis=2)"),
        ("F.relu(\n    x,\n    use_cudnn=c,\n)", "F.relu(\n    x,\n)"),
        ("F.relu(\n    x,  # in\n    c)", "F.relu(\n    x,  # in\n    )"),
        ("F.relu('é', F.tanh(x, c))", "F.relu('é')"),
        ("F.relu(F.tanh('é', c), c)", "F.relu(F.tanh('é'))"),
        ("F.relu(x, **{'use_cudnn': c})", "v1.call(F.relu, x, **{'use_cudnn': c})"),
    ],
)
def test_the_argument_goes_and_the_layout_stays(before, after):
    assert_rewrites(before + "\n", after + "\n", select="use-cudnn")


def test_the_summary_mentions_a_setting_that_was_not_the_default():
    assert not migrate_body("F.relu(x, use_cudnn=True)\n").notes
    assert "chainer.config.use_cudnn" in migrate_body("F.relu(x, use_cudnn=False)\n").notes.pop()


def test_slots_that_did_not_move_and_other_functions_are_left_alone():
    assert_untouched(
        """
        F.max_pooling_2d(x, 2, 2, 0, False, **{})
        library.relu(x, use_cudnn=False)
        """,
        select="use-cudnn positional-slots",
    )


@pytest.mark.parametrize("target", [2, 7])
def test_slid_slots_keep_their_meaning(target):
    assert_same_numbers(
        """
        x, ones = Variable(randn(2, 2, 5, 5)), np.ones(2, 'f')
        W = randn(1, 2, 2, 2)
        options = dict(use_cudnn=False)
        activations = [F.relu, F.tanh, lambda x, use_cudnn: x]
        show([y.data for y in [
            F.convolution_2d(x, W, None, 2, 0, True),
            F.convolution_nd(x, W, None, 2, 0, False, True),
            F.batch_normalization(x, ones, ones, 0.5),
            F.fixed_batch_normalization(x, ones, ones, ones, ones, 0.5, False),
            F.max_pooling_2d(x, 2, 2, 0, True, True),
            F.sigmoid(x, **options),
            L.ConvolutionND(2, 2, 1, 2, 1, 0, initializers.One(), 1.0)(x),
        ] + [f(x, use_cudnn=False) for f in activations]])
        """,
        target=target,
    )
