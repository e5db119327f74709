import pytest

from support.migration import assert_same_numbers, assert_untouched


@pytest.mark.parametrize(
    ("layer", "shape"), [("Convolution2D(1, 1, 1)", (1, 1, 2, 2)), ("Linear(2, 2)", (1, 2))]
)
def test_batches_that_share_an_array_get_the_gradient_of_v1(layer, shape):
    assert_same_numbers(f"""
        model = L.Classifier(L.{layer}, lossfun=F.mean_squared_error)
        model.compute_accuracy = False
        model.cleargrads()
        loss, inputs, goals = 0, randn(*{shape}), np.zeros({shape}, 'f')
        for turn in range(3):
            inputs[0], goals[0] = np.random.rand(), np.random.rand()
            x = Variable(np.asarray(inputs))
            loss += model(x, Variable(goals))
        loss.backward()
        print(model.predictor.W.grad.tolist())
    """)


@pytest.mark.parametrize(
    ("first", "last"),
    [("pass", "    loss.backward()"), ("goal = np.zeros(2)", "loss.backward()"), ("pass", "pass")],
)
def test_an_array_that_no_backward_finds_refilled_is_not_copied(first, last):
    body = f"""
        loss, goal = 0, np.zeros(2)
        for turn in range(3):
            {first}
            goal[0] = turn
            loss += F.mean_squared_error(y, goal)
        {last}
    """
    assert_untouched(body, select="reused-buffers")
