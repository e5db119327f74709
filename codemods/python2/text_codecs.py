"""Drop the `decode` and `encode` calls that Python 3 has made needless.

What was a `str` in Python 2 is text now, unless it was read in binary mode. Where that is known
only at run time, `py2.decode` looks.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.definitions import uses
from chainercompat.migration.queries.guards import python_switches
from chainercompat.migration.queries.syntax import argument, keyword_arguments, literal
from chainercompat.migration.queries.text import (
    is_binary_codec,
    is_bytes,
    is_codec_call,
    is_read_as_bytes,
    is_utf8,
    is_wanted_as_text,
)
from chainercompat.migration.rules import (
    Applies,
    Call,
    File,
    Fix,
    Manual,
    Replace,
    Results,
    Rule,
    call_of,
)

from ._common import builtin, py2

rule = Rule(
    before="""
        def show(word):
            print(word.decode('utf-8').upper().encode('utf-8'))
    """,
    after="""
        def show(word):
            print(py2.decode(word, 'utf-8').upper())
    """,
    applies=Applies.PYTHON2,
)


@rule.attributes("decode")
def check_decode(node: ast.Attribute, file: File) -> Results:
    call = file.parent(node)
    if not is_codec_call(node, file):
        return
    if is_binary_codec(argument(call, 0, "encoding")):
        yield from _binary_codec(node, file)
    elif not is_read_as_bytes(call, file) and not is_bytes(node.value, file):
        yield from _decode(call, node.value, call.args, file)


@rule.calls("builtins.unicode")
def check_unicode(call: Call, file: File) -> Results:
    node = call.node
    if not node.args or not (node.args[1:] or node.keywords):
        return
    if is_read_as_bytes(node, file) or is_bytes(node.args[0], file):
        yield Fix(node, "`unicode` is `str` in Python 3", Replace(node.func, builtin("str")))
    else:
        yield from _decode(node, node.args[0], node.args[1:], file)


@rule.attributes("encode")
def check_encode(node: ast.Attribute, file: File) -> Results:
    call = file.parent(node)
    if not is_codec_call(node, file) or python_switches(node, file):
        return
    if is_binary_codec(argument(call, 0, "encoding")):
        yield from _binary_codec(node, file)
        return
    wants_text = {is_wanted_as_text(use, file) for use in uses(call, file)}
    if wants_text == {True} and is_utf8(argument(call, 0, "encoding"), file):
        yield Fix(node, "text needs no encoding here in Python 3", Replace(call, node.value))
    elif wants_text - {False}:
        yield Manual(node, "this gives bytes in Python 3; drop it if the result is used as text")


def _binary_codec(method: ast.Attribute, file: File) -> Results:
    if not python_switches(method, file):
        advice = f"use `codecs.{method.attr}(data, name)`, which takes and gives bytes"
        yield Manual(method, f"`{method.attr}` no longer takes this codec in Python 3: {advice}")


def _decode(call: ast.Call, value: ast.expr, options: list[ast.expr], file: File) -> Results:
    if python_switches(call, file):
        return
    message = "text cannot be decoded in Python 3"
    if not is_utf8(options[0] if options else argument(call, None, "encoding"), file):
        yield Manual(
            call, f"{message}; pass this encoding to `open` and drop the call, or decode bytes"
        )
    elif literal(value) is not None:
        yield Fix(call, message, Replace(call, value))
    elif file.plain:
        yield Manual(call, f"{message}; drop the call unless the value is bytes")
    else:
        keywords = keyword_arguments(call)
        code = call_of(py2("decode"), value, *options, **keywords)
        yield Fix(call, message, Replace(call, code))
