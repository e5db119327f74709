"""A lossless tree of Python 2 source. Edits to it never remove a line."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import fissix
from fissix import pytree
from fissix.pgen2 import driver, parse, pgen, token, tokenize

from chainercompat.migration.sources.lexing import COMMENT_OR_STRING, split_lines

Node = Any  # fissix has no type information.

_NEW_LINE = "\0"  # Starts a line that was not there. No valid source holds the character.


class NotPython2(Exception):
    def __init__(self, line: int) -> None:
        self.line = line


class Tree:
    def __init__(self, text: str) -> None:
        strings = [found[0] for found in COMMENT_OR_STRING.finditer(text) if found[0][0] != "#"]
        doubles = sum(string[0] == '"' for string in strings)
        self.quote = '"' if 2 * doubles > len(strings) else "'"
        self._code = COMMENT_OR_STRING.sub("", text)
        self.prints = not re.search(r"__future__\s+import[\w\s,(\\]*?\bprint_function", self._code)
        try:
            self.root = _parse(text, self.prints)
        except NotPython2 as first:
            # Part of the file may have been ported by hand, to `print(x, end="")`.
            self.prints = not self.prints
            try:
                self.root = _parse(text, self.prints)
            except NotPython2:
                raise first from None

    def kind(self, node: Node) -> str:
        return token.tok_name.get(node.type) or _grammar(True).number2symbol[node.type]

    def fresh_name(self, name: str) -> str:
        while re.search(rf"\b{name}\b", self._code):
            name += "_"
        return name

    def start_block(self, block: Node, statement: str) -> None:
        """Make `statement` the first that a block runs, after any docstring."""
        if self.kind(block) != "suite":
            next(leaves(block)).prefix += f"{statement}; "
            return
        newline, opening, first, *_ = block.children
        indent = re.split("[\n\f]", f"{opening}{next(leaves(first)).prefix}")[-1]
        if self.kind(first) == "simple_stmt" and self.kind(first.children[0]) == "STRING":
            newline = first.children[-1]
        newline.value = f"{newline.value[:-1]}{_NEW_LINE}{indent}{statement}\n"

    def render(self) -> tuple[str, list[int]]:
        text = "".join(leaf.prefix + leaf.value for leaf in leaves(self.root))
        numbered = enumerate(split_lines(text), 1)
        origins = [number for number, line in numbered for _ in line.split(_NEW_LINE)]
        return text.replace(_NEW_LINE, "\n"), origins


def walk(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        pending += reversed(node.children)


def leaves(node: Node) -> Iterator[Node]:
    return (part for part in walk(node) if not part.children)


def append(node: Node, text: str) -> None:
    node.append_child(pytree.Leaf(token.OP, text))


def tighten(node: Node) -> None:
    """Drop the space before a node, unless a line ends in it."""
    first = next(leaves(node))
    if "\n" not in first.prefix:
        first.prefix = ""


def replace(leaf: Node, text: str) -> None:
    """Replace a token together with the space before it."""
    tighten(leaf)
    leaf.value = text


def take(node: Node) -> str:
    """Remove a node and return its text, for use elsewhere in the statement."""
    tighten(node)
    text = "".join(leaf.prefix + leaf.value for leaf in leaves(node))
    for leaf in leaves(node):
        leaf.prefix = leaf.value = ""
    return text


def is_bracketed(node: Node) -> bool:
    return node.type == _grammar(True).symbol2number["atom"] and node.children[0].type == token.LPAR


def _parse(text: str, prints: bool) -> Node:
    try:
        return driver.Driver(_grammar(prints), pytree.convert).parse_string(text)
    except parse.ParseError as error:
        raise NotPython2(error.context[1][0]) from None
    except tokenize.TokenError:
        raise NotPython2(0) from None  # Python 3 tells better where a bracket or quote opened.
    except IndentationError as error:
        raise NotPython2(error.lineno or 0) from None


@functools.cache
def _grammar(prints: bool) -> Any:
    # `fissix.pygram` has these ready, but fails where it cannot write a cache in the home folder.
    if prints:
        return pgen.generate_grammar(Path(fissix.__file__).with_name("Grammar.txt"))
    grammar = _grammar(True).copy()
    del grammar.keywords["print"]
    return grammar
