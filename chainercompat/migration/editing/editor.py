"""Applies all the edits of one file."""

from __future__ import annotations

import ast
import bisect
import itertools
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from chainercompat.migration.editing import imports, layout
from chainercompat.migration.editing.code import Code
from chainercompat.migration.editing.edits import Edit, MoveImport, Wrap
from chainercompat.migration.editing.layout import OutputLine
from chainercompat.migration.editing.long_lines import break_long_lines
from chainercompat.migration.editing.renderer import Piece, Renderer, Span
from chainercompat.migration.editing.source import Source
from chainercompat.migration.editing.spelling import NewImport, Speller
from chainercompat.migration.inference.scopes import ParsedModule, bound_name, parent_of


class Editor:
    """`is_exported` says whether another file may import a name from this one."""

    def __init__(
        self,
        source: Source,
        module: ParsedModule,
        speller: Speller,
        is_exported: Callable[[str], bool],
    ) -> None:
        self._source = source
        self._module = module
        self._speller = speller
        self._is_exported = is_exported
        # What each line of the source has become. A stretch of lines hangs on its first.
        self._lines = [[line] for line in map(OutputLine, source.lines[:-1], itertools.count(1))]
        self._orphans: set[ast.Name] = set()
        self._imported: dict[str, list[ast.alias]] = defaultdict(list)
        for alias in module.nodes(ast.alias):
            self._imported[bound_name(alias)].append(alias)
        uses = (node for name in self._imported for node in module.names.get(name, ()))
        self._uses = sorted((source.start(node), n, node) for n, node in enumerate(uses))

    def apply(self, edits: Sequence[Edit], comments: Mapping[int, list[str]]) -> list[OutputLine]:
        """`comments` go above the given lines."""
        wraps = [edit for edit in edits if isinstance(edit, Wrap)]
        moves = [edit for edit in edits if isinstance(edit, MoveImport)]
        rest = [edit for edit in edits if not isinstance(edit, (Wrap, MoveImport))]
        renderer = self._renderer(rest)
        self._render(renderer)
        blocks = [(wrap, self._header(wrap, renderer)) for wrap in _nested(wraps)]
        renderer.close()
        moved = list(imports.moved_imports([*self._unused(), *moves], self._source))
        if moved:
            renderer = self._renderer([*rest, *moved])
            self._render(renderer, {edit.node for edit in moved})
            renderer.close()
        for line, texts in comments.items():
            self._prepend(line, [self._source.indent(line) + text for text in texts])
        for wrap, header in blocks:
            self._wrap(wrap, header)
        new_imports = [new for new in self._speller.new_imports.values() if not self._join(new)]
        for line, texts in imports.place_imports(new_imports, self._module.tree).items():
            self._prepend(line, texts)
        lines = list(itertools.chain.from_iterable(self._lines))
        return break_long_lines(lines, self._source)

    def _renderer(self, edits: Sequence[Edit]) -> Renderer:
        return Renderer(self._source, self._module, self._speller, edits)

    def _render(self, renderer: Renderer, only: set[ast.stmt] | None = None) -> None:
        source = self._source
        for first, last, spans in self._stretches(renderer.spans):
            if only is None or any(span.node in only for span in spans):
                pieces = renderer.between(source.line_start(first), source.line_start(last + 1))
                self._lines[first - 1 : last] = [[] for _ in range(first, last + 1)]
                self._lines[first - 1] = layout.lay_out(pieces, source)
                self._note_orphans(spans, pieces)

    def _stretches(self, spans: list[Span]) -> list[tuple[int, int, list[Span]]]:
        """The lines of the edited statements, or of the edited headers of blocks."""
        merged: list[tuple[int, int, list[Span]]] = []
        for (first, last), span in sorted(
            ((self._extent(s), s) for s in spans), key=lambda e: e[0]
        ):
            if merged and first <= merged[-1][1]:
                start, end, group = merged.pop()
                group.append(span)
                merged.append((start, max(end, last), group))
            else:
                merged.append((first, last, [span]))
        return merged

    def _extent(self, span: Span) -> tuple[int, int]:
        first = last = self._source.line_at(span.start)
        node: Any = span.node
        while not isinstance(node, (ast.stmt, ast.ExceptHandler)):
            last = max(last, getattr(node, "end_lineno", last))
            node = node.parent
        if hasattr(node, "body"):
            return first if node is span.node else min(first, node.lineno), last
        return node.lineno, node.end_lineno or last

    def _note_orphans(self, spans: list[Span], pieces: list[Piece]) -> None:
        """Find the names that the edits left out."""
        kept = sorted(
            (p.offset, p.offset + len(p.text)) for p in pieces if p.is_original and p.text
        )
        for span in spans:
            first, last = (bisect.bisect_left(self._uses, (at,)) for at in (span.start, span.end))
            for start, _, node in self._uses[first:last]:
                index = bisect.bisect_right(kept, (start, len(self._source.text))) - 1
                if index < 0 or kept[index][1] <= start:
                    self._orphans.add(node)

    def _unused(self) -> Iterator[MoveImport]:
        """Drop the imports whose every use was edited away."""
        names = {node.id for node in self._orphans} - self._speller.used_names
        for name in sorted(n for n in names if self._orphans.issuperset(self._module.names[n])):
            for alias in () if self._is_exported(name) else self._imported[name]:
                if alias.name == bound_name(alias) or alias.asname:
                    yield MoveImport(alias, None)

    def _join(self, new: NewImport) -> bool:
        """Add the name to a list that the file already imports from the same package."""
        for statement in self._module.nodes(ast.ImportFrom):
            if statement.lineno < new.first_use and parent_of(statement) is self._module.tree:
                for line in self._lines[statement.lineno - 1]:
                    if joined := imports.joined(line.text, new, self._source.line_limit):
                        line.text = joined
                        return True
        return False

    def _prepend(self, line: int, texts: list[str]) -> None:
        self._lines[line - 1][:0] = [OutputLine(text, line) for text in texts]

    def _header(self, wrap: Wrap, renderer: Renderer) -> str | None:
        if wrap.context is None:
            return None
        pieces = renderer.part(Code("with {}:", wrap.context), wrap.node)
        self._orphans -= {
            node
            for leaf in Code("", wrap.context).leaves()
            if isinstance(leaf, ast.AST)
            for node in ast.walk(leaf)
        }
        return "".join(piece.text for piece in pieces)

    def _wrap(self, wrap: Wrap, header: str | None) -> None:
        first, last = wrap.node.lineno, wrap.statements[-1].end_lineno
        indent = self._source.indent(first)
        lines = [line for group in self._lines[first - 1 : last] for line in group]
        layout.mark_beginnings(lines)
        for line in lines:
            if line.text.strip() and not line.is_in_string:
                kept = indent if line.text.startswith(indent) else ""
                line.text = kept + self._source.indent_unit + line.text[len(kept) :]
        self._prepend(first, (indent + header).split("\n") if header else [])


def _nested(wraps: list[Wrap]) -> list[Wrap]:
    """Innermost first. Where two overlap in part, the shorter is cut in two."""
    done: deque[Wrap] = deque()
    owners: dict[ast.stmt, tuple[int, ...]] = defaultdict(tuple)
    for index, wrap in enumerate(sorted(wraps, key=lambda wrap: -len(wrap.statements))):
        for _, run in itertools.groupby(wrap.statements, owners.__getitem__):
            done.appendleft(Wrap(list(run), wrap.context))
        for statement in wrap.statements:
            owners[statement] += (index,)
    return sorted(done, key=lambda wrap: -wrap.node.col_offset)
