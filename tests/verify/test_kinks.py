"""Rounding may move a value across a kink. That excuses no gradient."""

import pytest

from support.command import verify
from support.oracle import program

# At step 3 one input of the kink is 0 but for NUDGE, or two are equal but for it.
KINKED = program("""
    model = chainer.ChainList(L.Linear(4, 16), L.Linear(None, 2))
    optimizer = optimizers.SGD(0.1)
    optimizer.setup(model)
    for step in range(1, 6):
        h = model[0](randn(1, 4))
        shift = np.zeros((1, 16), 'f')
        if step == 3:
            shift[0, :2] = -h.data[0, :2]
        nudge = np.zeros((1, 16), 'f')
        nudge[0, 0] = NUDGE
        h = F.reshape(h + shift + nudge, (1, 1, 8, 2))
        loss = F.sum(model[1](KINK) ** 2)
        model.cleargrads()
        loss.backward()
        model[1].W.grad *= FAULT
        optimizer.update()
""")
KINKS = ["F.relu(h)", "F.max_pooling_2d(h, (1, 2))", "F.clipped_relu(h)"]


def kinked(kink, nudge, fault="1"):
    return KINKED.replace("KINK", kink).replace("NUDGE", nudge).replace("FAULT", fault)


@pytest.mark.parametrize("kink", KINKS)
def test_the_other_branch_by_rounding_is_no_difference(tmp_path, kink):
    verdict = verify(tmp_path, kinked(kink, "1e-8"), port=kinked(kink, "-1e-8"))
    assert verdict["verdict"] == "same", verdict
    assert any("At 1 step, rounding moved a value across a kink" in it for it in verdict["notes"])


def test_a_fault_is_caught_at_the_very_step_of_a_kink(tmp_path):
    port = kinked(KINKS[0], "-1e-8", fault="1.002 if step == 3 else 1")
    first = verify(tmp_path, kinked(KINKS[0], "1e-8"), port=port)["first_difference"]
    assert (first["step"], first["kind"], first["name"]) == (3, "gradients", "ChainList/1/W")


def test_more_than_rounding_is_not_aligned(tmp_path):
    port = kinked(KINKS[1], "-1e-8").replace("+ nudge", "+ nudge + 1e-3")
    assert verify(tmp_path, kinked(KINKS[1], "1e-8"), port=port)["verdict"] == "different"
