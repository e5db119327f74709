"""Links: what they register, what they hold and what calling them gives."""

from __future__ import annotations

from chainercompat.migration.graphs import closure
from chainercompat.migration.inference.containers import (
    CONTENTS,
    collection,
    fixed_tuple,
    mapping,
    named_entries,
)
from chainercompat.migration.inference.externals import (
    XP,
    Object,
    external,
    models_attribute,
    models_function,
    models_method,
)
from chainercompat.migration.inference.kinds import (
    BOOL,
    FLOAT_ARRAY,
    MATRIX,
    NONE,
    PARAMETER,
    STR,
    VARIABLE,
    patterns,
)
from chainercompat.migration.inference.models.functions import states_and_outputs, variables
from chainercompat.migration.inference.values import (
    NOTHING,
    UNKNOWN,
    Arguments,
    Flow,
    Values,
    attribute,
    call,
    union,
)

LINK, CHAIN, CHAIN_LIST = "chainer.Link", "chainer.Chain", "chainer.ChainList"
L = "chainer.links"

_WEIGHTED = (
    "Linear Convolution2D Deconvolution2D DilatedConvolution2D DepthwiseConvolution2D Bilinear "
    "ConvolutionND DeconvolutionND EmbedID PReLU Parameter Bias Scale NegativeSampling BlackOut "
    "BinaryHierarchicalSoftmax SimplifiedDropconnect"
)
_LSTMS = "LSTM StatelessLSTM StatefulPeepholeLSTM StatefulZoneoutLSTM"
_GRUS = "GRU StatefulGRU StatelessGRU"
_GIVING_MATRICES = frozenset(f"Linear {_LSTMS} {_GRUS}".split())


def _holds(links: str, names: str, values: Values) -> None:
    for link in links.split():
        models_attribute(f"{L}.{link}", names)(lambda flow, link: values)


def _inner_linear(flow: Flow, link: Object) -> Values:
    linear = external(f"{L}.Linear")
    return flow.once("inner Linear", lambda: Object("an inner Linear", linear)).alone


_holds(_WEIGHTED, "W b", PARAMETER.alone)
_holds("BatchNormalization LayerNormalization GroupNormalization", "gamma beta", PARAMETER.alone)
_holds("BatchNormalization", "avg_mean avg_var", FLOAT_ARRAY.alone)
_holds(f"{_LSTMS} {_GRUS}", "c h", MATRIX.alone | NONE.alone)
_holds("Classifier", "y loss accuracy", VARIABLE.alone | NONE.alone)
for _name in _LSTMS.split():
    models_attribute(f"{L}.{_name}", "upward lateral")(_inner_linear)
for _name in _GRUS.split():
    models_attribute(f"{L}.{_name}", "W U W_r U_r W_z U_z")(_inner_linear)
models_attribute(LINK, "xp")(lambda flow, link: XP)
models_attribute(LINK, "has_uninitialized_params")(lambda flow, link: BOOL.alone)


def is_built_in(link: Object) -> bool:
    return link.base is not None and link.base.stock_name.startswith(L)


def children(flow: Flow, link: Object) -> Values:
    return flow.derive(_children, link, None)


def _children(link: Object, flow: Flow, _: None) -> Values:
    held = union(named_entries(flow, link).values()) | flow.read(link, CONTENTS)
    found = frozenset(value for value in held if value.is_a(LINK) or value is UNKNOWN)
    has_hidden = is_built_in(link) and link.is_a(CHAIN, CHAIN_LIST) and not found
    return UNKNOWN.alone if has_hidden else found


def descendants(flow: Flow, link: Object) -> Values:
    return frozenset(
        closure(link.alone, lambda each: children(flow, each) if isinstance(each, Object) else ())
    )


@models_method(LINK, "__init__")
def _construct(flow: Flow, link: Object, arguments: Arguments) -> Values:
    if is_built_in(link):
        return NONE.alone
    flow.write(link, CONTENTS, union(arguments.positional) | (arguments.rest or NOTHING))
    for name, values in arguments.keywords.items():
        link.store(flow, name, values if link.is_a(CHAIN) else PARAMETER.alone)
    return NONE.alone


@models_method(LINK, "add_param add_uninitialized_param")
def _add_param(flow: Flow, link: Object, arguments: Arguments) -> Values:
    for name in patterns(arguments.get(0, "name")):
        link.store(flow, name, PARAMETER.alone)
    return NONE.alone


@models_method(LINK, "add_persistent")
@models_method(CHAIN, "add_link")
def _add_named(flow: Flow, link: Object, arguments: Arguments) -> Values:
    for name in patterns(arguments.get(0, "name")):
        link.store(flow, name, arguments.get(1, "link") | arguments.get(None, "value"))
    return NONE.alone


@models_method(CHAIN_LIST, "add_link append")
def _append(flow: Flow, link: Object, arguments: Arguments) -> Values:
    flow.write(link, CONTENTS, arguments.get(0, "link"))
    return NONE.alone


@models_method(LINK, "copy to_cpu to_gpu to_device to_intel64")
@models_method("chainer.FunctionSet", "collect_parameters")
def _itself(flow: Flow, link: Object, arguments: Arguments) -> Values:
    return link.alone


def _lists(name: str, named: str = "") -> None:
    def contents(flow: Flow, link: Object) -> Values:
        if name == "params":
            return PARAMETER.alone
        return (children if name == "children" else descendants)(flow, link)

    models_method(LINK, name)(
        lambda flow, link, _: collection(flow, "iterator", contents(flow, link))
    )
    models_method(LINK, named)(
        lambda flow, link, _: collection(
            flow, "iterator", fixed_tuple(flow, [STR.alone, contents(flow, link)])
        )
    )


_lists("params", "namedparams")
_lists("links", "namedlinks")
_lists("children")


@models_function("chainercompat.v1", "params namedparams links namedlinks children")
def _walk_in_order(flow: Flow, name: str, arguments: Arguments) -> Values:
    method = attribute(flow, arguments.get(0), name.rpartition(".")[2])
    return call(flow, method, arguments.after(1))


@models_method(LINK, "__call__")
def _call(flow: Flow, link: Object, arguments: Arguments) -> Values:
    if link.base is None or not is_built_in(link):
        # From Chainer 5 on.
        return call(flow, link.own_method(flow, "forward"), arguments)
    name = link.base.stock_name.rpartition(".")[2]
    if name.startswith("NStep"):
        return states_and_outputs(flow, "LSTM" in name)
    if name in ("StatelessLSTM", "CaffeFunction"):
        return variables(flow)
    if name.endswith(("Layers", "GoogLeNet")):
        features = mapping(flow)
        features.put(flow, STR.alone, VARIABLE.alone)
        return features.alone
    if name in ("BatchNormalization", "LayerNormalization"):
        return frozenset(MATRIX if x is MATRIX else VARIABLE for x in arguments.get(0, "x"))
    return (MATRIX if name in _GIVING_MATRICES else VARIABLE).alone


@models_method(f"{L}.Classifier", "__init__")
def _construct_classifier(flow: Flow, link: Object, arguments: Arguments) -> Values:
    for slot, name in enumerate(("predictor", "lossfun", "accfun")):
        link.store(flow, name, arguments.get(slot, name))
    return NONE.alone


@models_method(f"{L}.Classifier", "__call__")
def _classify(flow: Flow, link: Object, arguments: Arguments) -> Values:
    given, rest = arguments.positional, arguments.rest
    inputs = Arguments(given[:-1]) if rest is None else Arguments(given, rest=rest)
    y = call(flow, link.field(flow, "predictor"), inputs)
    judges = link.field(flow, "lossfun") | link.field(flow, "accfun")
    call(flow, judges, Arguments([y, rest or union(given[-1:])]))
    return VARIABLE.alone


@models_method("chainer.Sequential", "__call__")
def _run_layers(flow: Flow, layers: Object, arguments: Arguments) -> Values:
    """Which layer is the first is not known, so each gets both the inputs and a result."""
    every = flow.read(layers, CONTENTS)
    return call(flow, every, arguments) | call(flow, every, Arguments([VARIABLE.alone]))
