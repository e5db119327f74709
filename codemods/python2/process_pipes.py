"""Keep the pipes to another program carrying text, and unbuffered where it has to answer.

In Python 3 they carry bytes, which print as `b'..'` and equal no text. What is written also waits
in a buffer, so a program that asks a scorer or a tokenizer line by line would hang.
"""

from __future__ import annotations

import ast

from chainercompat.migration.queries.guards import python_switches
from chainercompat.migration.queries.pipes import Data, Pipes
from chainercompat.migration.rules import Applies, Call, File, Fix, Manual, Results, Rule

rule = Rule(
    before="import subprocess\nprint(subprocess.check_output(['date']))",
    after="import subprocess\nprint(subprocess.check_output(['date'], text=True))",
    applies=Applies.PYTHON2,
)

_ASK_FOR_TEXT = ("universal_newlines", "text", "encoding", "errors")


@rule.calls("subprocess.Popen", "subprocess.check_output")
def check(call: Call, file: File) -> Results:
    node = call.node
    if python_switches(node, file):
        return
    pipes = Pipes(node, file)
    data = pipes.data
    is_text = any(name in call for name in _ASK_FOR_TEXT)
    if not is_text and data - {Data.BYTES} and data != {Data.BYTES, Data.UNKNOWN}:
        if Data.TEXT in data and Data.BYTES not in data and not call.may_hide("text"):
            is_text = True
            yield Fix(node, "these pipes carry text", call.set("text", "True"))
        else:
            yield Manual(node, _advice(data))
    if pipes.needs_prompt_writes and "bufsize" not in call:
        yield from _unbuffer(call, node, is_text=is_text)


def _advice(data: set[Data]) -> str:
    if Data.BYTES in data:
        return "these pipes get both text and bytes; Python 3 carries bytes, so convert the text"
    return "pipes carry bytes in Python 3; pass `text=True` if these are used as text"


def _unbuffer(call: Call, node: ast.Call, *, is_text: bool) -> Results:
    message = "what is written to a pipe now waits in a buffer"
    if is_text and not call.may_hide("bufsize"):
        yield Fix(node, message, call.set("bufsize", "0"))
    else:  # Without a buffer, `read(n)` may give fewer than n bytes.
        yield Manual(node, f"{message}; flush it before reading the answer")
