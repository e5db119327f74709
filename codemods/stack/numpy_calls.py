"""Rewrite the NumPy calls that no longer work.

These are `asscalar`, `asfarray`, `in1d`, `trapz`, binary `fromstring`, `array(copy=False)`, the
methods `tostring` and `ptp`, `histogram(normed=)`, `reshape(newshape=)`,
`percentile(interpolation=)`, a print threshold of NaN, stacking an iterator, and summing a
generator.
"""

import ast

from chainercompat.migration.queries.array_calls import is_builtin_sum, numpy_name
from chainercompat.migration.queries.syntax import argument, has_spread, keyword_arguments
from chainercompat.migration.rules import (
    Applies,
    Call,
    Code,
    File,
    Fix,
    Manual,
    Ref,
    Rename,
    Replace,
    Results,
    Rule,
    call_of,
)

from ._driver import follow_tables
from ._names import defined_functions, sibling

rule = Rule(
    before="loss = np.asscalar(np.array(total, copy=False))",
    after="loss = np.asarray(total).item()",
    applies=Applies.ALWAYS,
)
follow_tables(rule, "numpy-calls")


@rule.calls("numpy.asscalar", uncertain=True)
def as_scalar(call: Call, file: File) -> Results:
    if array := argument(call.node, 0, "a"):
        yield Fix(call.node, "`asscalar` is gone", Replace(call.node, Code("{}.item()", array)))


@rule.calls("numpy.asfarray")
def as_float_array(call: Call, file: File) -> Results:
    dtype = [] if argument(call.node, 1, "dtype") else [call.set("dtype", "float")]
    yield Fix(call.node, "`asfarray` is gone", sibling(call.node.func, "asarray"), *dtype)


@rule.calls("numpy.in1d")
def in_1d(call: Call, file: File) -> Results:
    flat = Replace(call.node, Code("{}.ravel()", call.node))
    yield Fix(call.node, "`in1d` is gone", sibling(call.node.func, "isin"), flat)


@rule.calls("numpy.trapz")
def trapezoid(call: Call, file: File) -> Results:
    if file.target > 2:  # Chainer 2 cannot run on a NumPy that has the new name.
        yield Fix(call.node, "`trapz` is now `trapezoid`", sibling(call.node.func, "trapezoid"))


@rule.calls("numpy.fromstring")
def from_bytes(call: Call, file: File) -> Results:
    if not argument(call.node, 3, "sep") and not call.is_opaque:
        writable = Replace(call.node, Code("{}.copy()", call.node))
        message = "`fromstring` no longer reads binary data"
        yield Fix(call.node, message, sibling(call.node.func, "frombuffer"), writable)


@rule.calls("numpy.array", uncertain=True)
def copy_if_needed(call: Call, file: File) -> Results:
    if getattr(call.get("copy"), "value", None) not in (False, 0):
        return
    message = "`copy=False` now raises where it used to copy"
    if call.arguments.keys() <= {"object", "copy", "dtype", "order"}:
        yield Fix(call.node, message, sibling(call.node.func, "asarray"), call.drop("copy"))
    elif file.target > 2:
        yield Fix(call.node, message, call.set("copy", "None"))


@rule.calls(*(f"numpy.{kind}stack" for kind in ("", "h", "v", "d", "column_")), uncertain=True)
def stacked_iterator(call: Call, file: File) -> Results:
    for arrays in call.node.args[:1]:
        # Python 2 made lists, and its own rules keep them so.
        is_lazy = not file.is_python2 and file.is_a(arrays, "builtins.iterator")
        message = "NumPy no longer stacks an iterator"
        if is_lazy or isinstance(arrays, ast.GeneratorExp):
            yield Fix(arrays, message, Replace(arrays, call_of(Ref("builtins.list"), arrays)))


@rule.calls("numpy.reshape", uncertain=True)
def new_shape(call: Call, file: File) -> Results:
    """By position, the array and the shape suit every NumPy and CuPy."""
    keywords = keyword_arguments(call.node)
    named = [keywords.pop(name) for name in ("a", "newshape") if name in keywords]
    message = "`reshape` no longer takes `a` or `newshape` by keyword"
    if named and has_spread(call.node):
        yield Manual(call.node, f"{message}: pass them by position")
    elif named:
        by_position = call_of(call.node.func, *call.node.args, *named, **keywords)
        yield Fix(call.node, message, Replace(call.node, by_position))


@rule.calls("numpy.sum", uncertain=True)
def summed_generator(call: Call, file: File) -> Results:
    node = call.node
    if is_builtin_sum(node, file) and numpy_name(node.func, file):
        message = "NumPy no longer hands a generator over to Python's `sum`"
        if len(node.args) > 1 or node.keywords:
            yield Manual(node, f"{message}: call that, without the other arguments")
        else:
            yield Fix(node, message, Replace(node.func, Ref("builtins.sum")))


@rule.attributes("tostring", "ptp")
def removed_method(node: ast.Attribute, file: File) -> Results:
    call = file.parent(node)
    is_library = file.name_of(node.value) is not None
    if not file.is_called(node) or is_library or node.attr in file.project.ask(defined_functions):
        return
    if node.attr == "tostring" and not call.args:
        yield Fix(node, "`tostring` is now `tobytes`", Rename(node, "tobytes"))
    elif node.attr == "ptp" and file.may_be_a(node.value, "numpy.ndarray"):
        keywords = keyword_arguments(call)
        if len(keywords) == len(call.keywords):
            function = call_of(Ref("numpy.ptp"), node.value, *call.args, **keywords)
            yield Fix(node, "`ptp` is no longer a method", Replace(call, function))
