"""Keep float32 weights in the links that ignored their initializer's dtype.

In v1 `Deconvolution2D`, `DilatedConvolution2D`, `EmbedID`, `Bilinear` and the LSTMs were float32
even with `Normal(dtype=np.float64)`. Now they take that dtype, or refuse it.
"""

from chainercompat.migration.queries.objects import is_only_given_to
from chainercompat.migration.queries.syntax import is_none
from chainercompat.migration.rules import Call, File, Fix, Results, Rule

from .._shared.link_classes import links

rule = Rule(
    before="embed = L.EmbedID(9, 4, initializers.Normal(0.1, dtype=np.float64))",
    after="embed = L.EmbedID(9, 4, initializers.Normal(0.1))",
)

_ALWAYS_FLOAT32 = frozenset(
    links("Deconvolution2D DilatedConvolution2D EmbedID Bilinear LSTM StatelessLSTM")
)


# The other initializers refused an array of another dtype.
@rule.calls("chainer.initializers.Normal", "chainer.initializers.LeCunUniform")
def check(call: Call, file: File) -> Results:
    if is_none(call.get("dtype")) or file.name_of(call["dtype"]) == "numpy.float32":
        return
    if is_only_given_to(call.node, file, _ALWAYS_FLOAT32):
        yield Fix(call.node, "v1's link ignored this dtype", call.drop("dtype"))
