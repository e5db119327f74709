"""Open pickles and other binary data in binary mode, and text in text mode.

Python 2 gave `str` in either mode, so the `b` was often left out, or put in from habit.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.definitions import reads
from chainercompat.migration.queries.guards import python_switches
from chainercompat.migration.queries.streams import OPENERS, Stream, is_binary_mode, streams
from chainercompat.migration.queries.surroundings import consumer, loop_over
from chainercompat.migration.queries.syntax import argument, is_constant, keyword_arguments, literal
from chainercompat.migration.rules import (
    Applies,
    Call,
    Code,
    Edit,
    File,
    Fix,
    Manual,
    Quoted,
    Replace,
    Results,
    Rule,
    call_of,
)

rule = Rule(
    before="np.save(open('mean.npy', 'w'), np.zeros(3))",
    after="np.save(open('mean.npy', 'wb'), np.zeros(3))",
    applies=Applies.PYTHON2,
)

_MIXED = "this file gets both text and bytes; open it as bytes and convert the text"


@rule.calls(*OPENERS)
def check_open(call: Call, file: File) -> Results:
    node, stream = call.node, file.ask(streams).get(call.node)
    given = argument(node, 1, "mode")
    mode = literal(given) if given else "r"
    if not stream or not mode or not node.args or python_switches(node, file):
        return
    is_archive = not call.name.startswith("builtins.")
    is_binary = is_binary_mode(mode, call.name)
    if stream.is_binary and stream.is_text:
        yield Manual(node, _MIXED)
        return
    plain = "".join(letter for letter in mode if letter in "rwax+") or "r"
    if stream.is_binary and not is_binary:
        yield Fix(node, "this file holds bytes", _set_mode(node, given, f"{plain}b"))
    elif stream.is_text and is_binary:
        yield Fix(node, "this file holds text", _set_mode(node, given, plain + "t" * is_archive))
    elif "U" in mode:
        yield Fix(node, "mode `U` is gone", _set_mode(node, given, plain + "b" * is_binary))
    if stream.is_binary or (is_binary and not stream.is_text):
        yield from _check_bytes(stream, file)


@rule.calls("tempfile.NamedTemporaryFile", "tempfile.TemporaryFile")
def check_temporary(call: Call, file: File) -> Results:
    mode = literal(call["mode"]) if "mode" in call else "w+b"
    if not mode or call.may_hide("mode") or python_switches(call.node, file):
        return
    stream = Stream(call.node, file)
    if stream.is_binary and stream.is_text:
        yield Manual(call.node, _MIXED)
    elif stream.is_text and "b" in mode:
        plain = Quoted(mode.replace("b", ""))
        yield Fix(call.node, "this file holds text", call.set("mode", plain))
    elif stream.is_binary and "b" not in mode:
        binary = Quoted(mode.replace("t", "") + "b")
        yield Fix(call.node, "this file holds bytes", call.set("mode", binary))


@rule.calls("codecs.getwriter", "codecs.getreader")
def check_standard_stream(call: Call, file: File) -> Results:
    if file.is_called(call.node) and not python_switches(call.node, file):
        for stream in file.parent(call.node).args[:1]:
            if file.name_of(stream) in ("sys.stdin", "sys.stdout", "sys.stderr"):
                edit = Replace(stream, Code("{}.buffer", stream))
                yield Fix(stream, "the standard streams carry text in Python 3", edit)


@rule.calls("os.fdopen")
def check_unbuffered(call: Call, file: File) -> Results:
    mode, buffering = argument(call.node, 1, "mode"), argument(call.node, 2, "buffering")
    if literal(mode) in ("w", "a") and buffering and is_constant(buffering, 0):
        yield Fix(call.node, "text is buffered by the line at least", Replace(buffering, "1"))


def _set_mode(call: ast.Call, given: ast.expr | None, mode: str) -> Edit:
    if given:
        return Replace(given, Quoted(mode))
    keywords = keyword_arguments(call)
    return Replace(call, call_of(call.func, call.args[0], Quoted(mode), **keywords))


def _check_bytes(stream: Stream, file: File) -> Results:
    for chunk in stream.chunks:
        parent = file.parent(chunk)
        is_indexed = isinstance(parent, ast.Subscript) and parent.value is chunk
        is_sliced = is_indexed and isinstance(parent.slice, ast.Slice)
        loop = loop_over(chunk, file)
        for item in reads(loop.target, file) if loop else [parent] * (is_indexed and not is_sliced):
            if consumer(item, file) == "builtins.ord":
                yield Fix(item, "bytes hold integers in Python 3", Replace(file.parent(item), item))
        test = file.parent(parent) if is_sliced else parent
        for side in [test.left, *test.comparators] if isinstance(test, ast.Compare) else ():
            text = file.source.of(side)
            if literal(side) is not None and text.isascii() and text[0] in "'\"":
                yield Fix(side, "bytes never equal text in Python 3", Replace(side, f"b{text}"))
