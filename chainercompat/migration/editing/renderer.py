"""Renders a stretch of the file with its edits, remembering where each piece came from."""

from __future__ import annotations

import ast
import bisect
import re
import string
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from chainercompat.migration.editing import edits
from chainercompat.migration.editing.arguments import plan_arguments
from chainercompat.migration.editing.code import Code, Part, Quoted, Ref, shape_of
from chainercompat.migration.editing.precedence import ATOM, BARE, ELEMENT, needed, precedence
from chainercompat.migration.editing.source import TOKEN, Source
from chainercompat.migration.editing.spelling import Speller
from chainercompat.migration.inference.scopes import ParsedModule, parent_of

_OPERATOR = re.compile(r"(?:#[^\n]*\n|[\s)\\])*((?:\*\*|//|<<|>>|\S)=?)")
_PLACEHOLDER = re.compile(r"\b_(\d+)_\b")
# Of spans over the same text, the lowest rank is outermost. The first that replaces it wins.
_INSERTION, _STATEMENT, _WRAPPER, _SHIM, _PLAIN, _ARGUMENTS = range(6)


class Piece(NamedTuple):
    text: str
    offset: int  # In the source: of this very text, or of the place that it was made for.
    is_original: bool = False


@dataclass(eq=False)
class Span:
    start: int
    end: int
    rank: int
    node: Any
    produce: Callable[[], list[Piece]]
    code: Part | None = None


class Renderer:
    def __init__(
        self, source: Source, module: ParsedModule, speller: Speller, wanted: Iterable[edits.Edit]
    ) -> None:
        self._source = source
        self._module = module
        self._speller = speller
        self.spans: list[Span] = []
        self._open: list[Span] = []  # Those being rendered, which must not apply again within.
        self._hole: ast.AST | None = None
        self._deleted: set[ast.stmt] = set()
        self._replacements: dict[ast.AST, list[Span]] = defaultdict(list)
        arguments: dict[ast.Call, list[edits.EditArgument]] = defaultdict(list)
        for edit in wanted:
            if isinstance(edit, edits.EditArgument):
                arguments[edit.node].append(edit)
            else:
                getattr(self, f"_add_{type(edit).__name__}")(edit)
        for call, group in arguments.items():
            self._add_arguments(call, group)
        self.spans.sort(key=lambda span: (span.start, span.rank > _INSERTION, -span.end, span.rank))
        self._starts = [span.start for span in self.spans]

    def close(self) -> None:
        """The spans refer back to it, and `migrate` runs without the garbage collector."""
        self.spans.clear()
        self._replacements.clear()

    def between(self, start: int, end: int) -> list[Piece]:
        pieces, text = [], self._source.text
        first, last = (
            bisect.bisect_left(self._starts, start),
            bisect.bisect_right(self._starts, end),
        )
        for span in self.spans[first:last]:
            is_misplaced = span.rank == _INSERTION and (self._open or span.start == end < len(text))
            if span.start < start or span.end > end or span in self._open or is_misplaced:
                continue
            pieces.append(Piece(text[start : span.start], start, True))
            self._open.append(span)
            pieces += span.produce()
            self._open.pop()
            start = span.end
        return [*pieces, Piece(text[start:end], start, True)]

    def part(self, part: Part, place: Any, least: int = BARE) -> list[Piece]:
        """New code for the place of the node `place`, binding at least as tightly as `least`."""
        offset = self._source.start(place)
        if isinstance(part, Code):
            if part.template == "{}":
                return self.part(part.parts[0], place, least)
            pieces = self._template(part, place)
        elif isinstance(part, ast.AST):
            pieces = self._node(part)
            if (
                self._open
                and self._open[-1].rank != _ARGUMENTS
                and _breaks_outside_brackets(pieces)
            ):
                least = ATOM + 1
        else:
            pieces = [Piece(self._leaf(part, place), offset)]
        return _parenthesised(pieces, offset) if self._precedence(part) < least else pieces

    def _leaf(self, part: Ref | Quoted | str, place: Any) -> str:
        if isinstance(part, Ref):
            return self._speller.spell(part.path, place, place.lineno)
        if isinstance(part, str):
            return part
        literal, quote = repr(part.text), self._source.quote
        return literal if quote in literal[1:-1] else quote + literal[1:-1] + quote

    def _node(self, node: Any) -> list[Piece]:
        self._hole, start = node, self._source.start(node)
        is_keyword = isinstance(node, ast.keyword)
        return self.between(start, start + len(node.arg) if is_keyword else self._source.end(node))

    def _template(self, code: Code, place: Any) -> list[Piece]:
        holes = shape_of(code.template, len(code.parts)).holes
        pieces, offset, following = [], self._source.start(place), 0
        for literal, field, _, _ in string.Formatter().parse(code.template):
            pieces.append(Piece(literal, offset))
            if field is not None:
                index = int(field) if field else following
                pieces += self.part(code.parts[index], place, holes[index])
                following += 1
        return pieces

    def _precedence(self, part: Part) -> int:
        if isinstance(part, Code):
            if part.template == "{}":
                return self._precedence(part.parts[0])
            return shape_of(part.template, len(part.parts)).precedence
        if isinstance(part, str):
            return shape_of(part.replace("{", "{{").replace("}", "}}"), 0).precedence
        if not isinstance(part, ast.AST):
            return ATOM
        waiting = [span for span in self._replacements.get(part, ()) if span not in self._open]
        if not waiting:
            return precedence(part, self._source.of(part))
        self._open.append(span := min(waiting, key=lambda span: span.rank))
        found = self._precedence(span.code or "")
        self._open.pop()
        return found

    def _add(self, start: int, end: int, rank: int, node: Any, text: str) -> None:
        self.spans.append(Span(start, end, rank, node, lambda: [Piece(text, start)]))

    def _add_Replace(self, edit: edits.Replace) -> None:
        node, source = edit.node, self._source
        start, end = source.start(node), source.end(node)

        def produce() -> list[Piece]:
            is_enclosed = source.text[start - 1 : start] == "(" and source.text[end] == ")"
            is_free = is_enclosed or self._hole is node
            return self.part(edit.code, node, BARE if is_free else needed(parent, node))

        parent = parent_of(node)
        rank = _SHIM if edits.names_a_shim(edit) else _PLAIN
        rank = _WRAPPER if any(leaf is node for leaf in edits.leaves(edit)) else rank
        self.spans.append(span := Span(start, end, rank, node, produce, edit.code))
        self._replacements[node].append(span)

    def _add_Rename(self, edit: edits.Rename) -> None:
        node, source = edit.node, self._source
        if isinstance(node, ast.Attribute):
            old, start = node.attr, source.end(node) - len(node.attr)
        elif isinstance(node, (ast.keyword, ast.arg)):
            old, start = node.arg or "", source.start(node)
        else:
            header = re.compile(r"(?:async\s+)?\w+[\s\\]+").match(source.text, source.start(node))
            old, start = node.name, header.end() if header else 0
        self._add(start, start + len(old), _PLAIN, node, edit.name)

    def _add_ReplaceOperator(self, edit: edits.ReplaceOperator) -> None:
        left = edit.node.left if isinstance(edit.node, ast.BinOp) else edit.node.target
        operator = _OPERATOR.match(self._source.text, self._source.end(left))
        assert operator
        self._add(*operator.span(1), _PLAIN, edit.node, edit.symbol)

    def _add_arguments(self, call: ast.Call, group: list[edits.EditArgument]) -> None:
        start = self._source.next_token(self._source.end(call.func), "(")
        end = self._source.end(call)
        self.spans.append(
            Span(start, end, _ARGUMENTS, call, lambda: self._arguments(call, group, start, end))
        )

    def _arguments(
        self, call: ast.Call, group: list[edits.EditArgument], start: int, end: int
    ) -> list[Piece]:
        plan = plan_arguments(self._source, call, group, start, end)
        pieces = [Piece("(", start, True)]
        for index, text in enumerate(_PLACEHOLDER.split(plan.layout()[1:])):
            if index % 2:
                pieces += self.part(plan.values[int(text)], call, ELEMENT)
            else:
                pieces.append(Piece(text, start))
        return pieces

    def _add_ReplaceStatement(self, edit: edits.ReplaceStatement) -> None:
        node, source = edit.node, self._source
        start, end = source.start(node), source.end(node)
        lines = edits.lines_of(edit)
        if lines:
            if lines[0] == edits.Line(None):  # A blank line keeps no indentation.
                start = source.line_start(node.lineno)
            self.spans.append(Span(start, end, _STATEMENT, node, lambda: self._lines(lines, node)))
            return
        self._deleted.add(node)
        is_last = self._deleted.issuperset(self._module.block_of(node))
        if not source.stands_alone(node) or (is_last and node.col_offset):
            self._add(start, end, _STATEMENT, node, "pass")
        elif "#" in (rest := source.rest_of_line(end)) and "noqa" not in rest.lower():
            self._add(start, end + rest.index("#"), _STATEMENT, node, "")
        else:
            self._add(source.line_start(node.lineno), end + len(rest) + 1, _STATEMENT, node, "")

    def _lines(self, lines: list[edits.Line], node: ast.stmt) -> list[Piece]:
        source, pieces = self._source, []
        offset, is_alone = source.start(node), source.stands_alone(node)
        for index, line in enumerate(lines):
            indent = source.indent(node.lineno) + source.indent_unit * line.depth
            if index:
                is_blank = line.code is None and not line.comment
                pieces.append(Piece("\n" + indent * (not is_blank) if is_alone else "; ", offset))
            pieces += [] if line.code is None else self.part(line.code, node)
            pieces.append(Piece(line.comment, offset))
        return pieces

    def _add_Insert(self, edit: edits.Insert) -> None:
        node, source = edit.node, self._source
        is_alone = source.stands_alone(node)
        offset = source.start(node) if edit.before else source.end(node)
        if is_alone and not edit.before:
            offset += len(source.rest_of_line(offset))
        elif decorators := getattr(node, "decorator_list", ()):
            offset = source.text.rindex("@", 0, source.start(decorators[0]))
        gap = [Piece("\n" + source.indent(node.lineno) if is_alone else "; ", offset)]

        def produce() -> list[Piece]:
            code = self.part(edit.code, node)
            return code + gap if edit.before else gap + code

        self.spans.append(Span(offset, offset, _INSERTION, node, produce))


def _parenthesised(pieces: list[Piece], offset: int) -> list[Piece]:
    return [Piece("(", offset), *pieces, Piece(")", offset)]


def _breaks_outside_brackets(pieces: list[Piece]) -> bool:
    text, depth = "".join(piece.text for piece in pieces), 0
    for token in TOKEN.finditer(text) if "\n" in text else ():
        depth += (token.lastgroup == "open") - (token.lastgroup == "close")
        if token.lastgroup == "newline" and not depth:
            return True
    return False
