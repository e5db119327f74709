"""Keep the indices that were handed out in the order of a dict or a set.

Python 3 iterates in another order, and over a set of strings in a new one at each run. A vocabulary
that is rebuilt this way no longer fits the embeddings that were trained with it. Sorting by count
does not help: it leaves ties in that order. `py2.ordered` works out Python 2's order from the order
in which the keys came; where that is not known, the place is reported.
"""

from __future__ import annotations

import ast
import re

from chainercompat.migration.rules import (
    Applies,
    File,
    Files,
    Fix,
    Manual,
    Quoted,
    Replace,
    Results,
    Rule,
    call_of,
)
from chainercompat.migration.rules.surroundings import callee

from ._common import py2
from ._numbering import numbered
from ._orders import can_rebuild, unordered_sources

rule = Rule(
    before="vocabulary = {word: i for i, word in enumerate(set(words))}",
    after="vocabulary = {word: i for i, word in enumerate(py2.ordered(words, 'utf-8'))}",
    applies=Applies.PYTHON2,
)

_CHANGE = "these indices follow the order of a dict or set, which differs in Python 3"
_ADVICE = "load the mapping that the weights were trained with, or sort and train again"
_DECODING = re.compile(r"\.decode\(.*['\"]|codecs\.|io\.open|unicode|json\.load|encoding=")


@rule.nodes(ast.Module)
def check(_: ast.Module, file: File) -> Results:
    rankings = [call.node for call in file.calls("builtins.sorted")]
    rankings += [file.parent(method) for method in file.attributes("most_common")]
    sources = [source for each in rankings for source in unordered_sources(each, file)]
    for sequence in numbered(file):
        found = unordered_sources(sequence, file)
        sources += found
        if found and (file.plain or not all(can_rebuild(source, file) for source in found)):
            yield Manual(sequence, f"{_CHANGE}; {_ADVICE}")
    for source in [] if file.plain else dict.fromkeys(sources):
        if can_rebuild(source, file):
            is_set = isinstance(source, ast.Call) and callee(source, file) == "builtins.set"
            items = source.args[0] if isinstance(source, ast.Call) and is_set else source
            encoding = [] if file.project.ask(_decodes_text) else [Quoted("utf-8")]
            yield Fix(source, _CHANGE, Replace(source, call_of(py2("ordered"), items, *encoding)))


def _decodes_text(project: Files) -> bool:
    return any(_DECODING.search(file.text) for file in project)
