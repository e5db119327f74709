"""No shim stands in for a link that a built-in one makes, so its lost attributes are reported."""

import pytest

from support.migration import migrate_body

MLP = "mlp = L.MLPConvolution2D(3, (4, 4), 2)\n"


@pytest.mark.parametrize(
    ("body", "is_reported"),
    [
        (MLP + "for i, conv in enumerate(mlp):\n    print(conv.use_cudnn)", True),
        (MLP + "print(mlp[0].wscale)", True),
        (MLP + "def switch(link):\n    link.use_cudnn = False\nprint(mlp[0].use_cudnn)", True),
        (MLP + "L.VGG16Layers().extract(images)\nprint(mlp[0].wscale)", True),
        ("print(L.LSTM(2, 3).upward.wscale)", True),
        (MLP + "for conv in mlp:\n    conv.use_cudnn = False\nprint(mlp[0].use_cudnn)", False),
        ("print(L.Classifier(L.Linear(2, 3)).predictor.wscale)", False),
        (MLP + "def choose(options):\n    return options.use_cudnn", False),
    ],
)
def test_only_a_read_from_an_inner_link_is_reported(body, is_reported):
    assert ("link-attributes" in migrate_body(body + "\n").manual) == is_reported
