"""Variables, Chainer's functions and the project's own Functions."""

from __future__ import annotations

from chainercompat.migration.inference.array_calls import ARRAY_CALLS, CHAINER_DEFAULT, RankRule
from chainercompat.migration.inference.containers import Collection, collection, fixed_tuple
from chainercompat.migration.inference.externals import (
    Object,
    models_function,
    models_method,
    returns,
)
from chainercompat.migration.inference.kinds import (
    ARRAY,
    INT,
    MATRIX,
    NONE,
    OF_KNOWN_RANK,
    PARAMETER,
    STR,
    VARIABLE,
    VECTOR,
)
from chainercompat.migration.inference.values import (
    FOREIGN,
    NOTHING,
    Arguments,
    Flow,
    Values,
    call,
    union,
)

F = "chainer.functions"
_OF_RANK = {RankRule.VECTOR: VECTOR, RankRule.MATRIX: MATRIX}


def variables(flow: Flow) -> Values:
    return collection(flow, "tuple", VARIABLE.alone)


def states_and_outputs(flow: Flow, is_lstm: bool) -> Values:
    return fixed_tuple(flow, [VARIABLE.alone] * (1 + is_lstm) + [variables(flow)])


returns("chainer", "Variable as_variable", VARIABLE)
returns("chainer", "Parameter", PARAMETER)
returns("chainercompat", "Parameter", PARAMETER)
returns("chainercompat.v1", "len_of", INT)
returns("chainercompat.v1", "str_of", STR)
returns("chainercompat.v1", "backward", NONE)
returns("chainercompat.v1", "ragged_array", ARRAY)


@models_function(F, "*")
def _function(flow: Flow, name: str, arguments: Arguments) -> Values:
    rank = ARRAY_CALLS.get(name, CHAINER_DEFAULT).rank
    if rank is RankRule.FIRST:
        return frozenset(x if x in OF_KNOWN_RANK else VARIABLE for x in arguments.get(0, "x"))
    if rank is RankRule.SHAPE:
        shapes = arguments.get(1, "shape")
        return frozenset(MATRIX if getattr(it, "slots", 0) == 2 else VARIABLE for it in shapes)
    return _OF_RANK.get(rank, VARIABLE).alone


@models_function(F, "lstm slstm tree_lstm separate broadcast transpose_sequence moments")
@models_function(F, "classification_summary precision recall f1_score")
def _several(flow: Flow, name: str, arguments: Arguments) -> Values:
    return variables(flow)


@models_function(F, "split_axis")
def _split(flow: Flow, name: str, arguments: Arguments) -> Values:
    """In v1, a split into one piece gives the piece itself."""
    may_be_one = INT in arguments.get(1, "indices_or_sections")
    return variables(flow) | (VARIABLE.alone if may_be_one else NOTHING)


@models_function(F, "identity")
def _identity(flow: Flow, name: str, arguments: Arguments) -> Values:
    return VARIABLE.alone if len(arguments.positional) == 1 else variables(flow) | VARIABLE.alone


@models_function(F, "argmax_crf1d")
def _viterbi(flow: Flow, name: str, arguments: Arguments) -> Values:
    return fixed_tuple(flow, [VARIABLE.alone, FOREIGN.alone])


@models_function(F, "n_step_rnn n_step_birnn n_step_gru n_step_bigru n_step_lstm n_step_bilstm")
def _n_step(flow: Flow, name: str, arguments: Arguments) -> Values:
    return states_and_outputs(flow, name.endswith("lstm"))


@models_function(F, "forget")
@models_function("chainercompat.v1", "call")
def _forwarded(flow: Flow, name: str, arguments: Arguments) -> Values:
    return call(flow, arguments.get(0), arguments.after(1))


@models_method("chainer.Function", "__call__")
@models_method("chainer.FunctionNode", "__call__")
def _apply(flow: Flow, function: Object, arguments: Arguments) -> Values:
    arrays = collection(flow, "tuple", ARRAY.alone, tag="inputs")
    call(flow, function.own_method(flow, "check_type_forward"), Arguments([FOREIGN.alone]))
    outputs = NOTHING
    for device in ("", "_cpu", "_gpu"):
        outputs |= call(flow, function.own_method(flow, f"forward{device}"), Arguments([arrays]))
        call(flow, function.own_method(flow, f"backward{device}"), Arguments([arrays, arrays]))
    if function.base and function.base.stock_name.startswith(F):
        is_multiple = function.is_a(
            *(f"{F}.{n}" for n in ("LSTM", "SLSTM", "SplitAxis", "Broadcast"))
        )
        return VARIABLE.alone | (variables(flow) if is_multiple else NOTHING)
    return union(
        VARIABLE.alone
        if isinstance(output, Collection) and output.slots == 1
        else VARIABLE.alone | variables(flow)
        for output in outputs
    )


@models_method("chainer.FunctionNode", "apply")
def _apply_node(flow: Flow, function: Object, arguments: Arguments) -> Values:
    arrays = collection(flow, "tuple", ARRAY.alone, tag="inputs")
    call(flow, function.own_method(flow, "check_type_forward"), Arguments([FOREIGN.alone]))
    for device in ("", "_cpu", "_gpu"):
        call(flow, function.own_method(flow, f"forward{device}"), Arguments([arrays]))
    call(flow, function.own_method(flow, "backward"), Arguments([FOREIGN.alone, variables(flow)]))
    return variables(flow)


@models_method("chainer.FunctionNode", "get_retained_inputs get_retained_outputs")
def _retained(flow: Flow, function: Object, arguments: Arguments) -> Values:
    return variables(flow)


@models_function("chainer", "grad")
def _gradients(flow: Flow, name: str, arguments: Arguments) -> Values:
    return collection(flow, "list", VARIABLE.alone)
