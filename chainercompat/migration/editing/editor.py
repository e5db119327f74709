"""Applies all the edits of one file: libcst transforms each unit, which is then spliced back."""

from __future__ import annotations

import ast
import itertools
from collections.abc import Callable, Iterator, Sequence

import libcst as cst

from chainercompat.migration.editing import imports, layout
from chainercompat.migration.editing.concrete import ConcreteTrees
from chainercompat.migration.editing.edits import Edit, MoveImport, ReplaceStatement, leaves
from chainercompat.migration.editing.layout import OutputLine
from chainercompat.migration.editing.source import Source
from chainercompat.migration.editing.spelling import Speller
from chainercompat.migration.editing.transformer import EditTransformer
from chainercompat.migration.editing.units import Unit, merged, unit_of, unit_of_edit
from chainercompat.migration.inference.scopes import bound_name
from chainercompat.migration.sources.errors import Refusal


class Editor:
    """`is_exported` says whether another file may import a name from this one."""

    def __init__(self, source: Source, speller: Speller, is_exported: Callable[[str], bool]):
        self._source = source
        self._module = source.module
        self._speller = speller
        self._is_exported = is_exported
        # What each line of the source has become. A unit's lines hang on its first.
        self._lines = [[line] for line in map(OutputLine, source.lines[:-1], itertools.count(1))]
        self._unit_at: dict[int, Unit] = {}  # For each line of an edited unit.
        self._kept_offsets: set[int] = set()  # Of the tokens that the edited units still hold.
        self._deleted: set[ast.AST] = set()

    def apply(self, edits: Sequence[Edit]) -> list[OutputLine]:
        """Raises `Refusal` if libcst cannot edit a unit."""
        in_code = [self._with_pass(edit) for edit in edits if not isinstance(edit, MoveImport)]
        self._transform(in_code)

        # Only now is it known which imports the new code lacks, and which it leaves unused.
        moves = [*self._unused(), *(edit for edit in edits if isinstance(edit, MoveImport))]
        new_imports = list(self._speller.new_imports.values())
        replaced: set[ast.AST] = {edit.node for edit in edits if isinstance(edit, ReplaceStatement)}
        wanted = imports.import_edits(moves, new_imports, replaced, self._source)
        import_edits = [self._with_pass(edit) for edit in wanted]
        units = (unit_of_edit(edit, self._source) for edit in import_edits)
        overlaps = any(self._unit_at.keys() & range(first, last + 1) for first, last, _ in units)
        self._transform([*import_edits, *in_code] if overlaps else import_edits)
        for line, texts in imports.place_imports(new_imports, self._module.tree).items():
            self._add_imports(line, texts)
        return list(itertools.chain.from_iterable(self._lines))

    def _with_pass(self, edit: Edit) -> Edit:
        """The last statement to leave a block gives way to `pass`."""
        if isinstance(edit, ReplaceStatement) and not edit.lines:
            self._deleted.add(edit.node)
            if edit.node.col_offset and self._deleted.issuperset(self._module.block_of(edit.node)):
                return ReplaceStatement(edit.node, ["pass"])
        return edit

    def _transform(self, edits: Sequence[Edit]) -> None:
        source, trees = self._source, ConcreteTrees(self._source)
        quoted = [leaf for edit in edits for leaf in leaves(edit) if isinstance(leaf, ast.AST)]
        edited = [unit_of_edit(edit, source) for edit in edits]
        parsed = {}
        try:
            for unit in merged([*edited, *(unit_of(node, source) for node in quoted)]):
                parsed[unit] = trees.parse(unit)
            transformer = EditTransformer(trees, self._speller, edits)
            for unit, statements in parsed.items():
                self._splice(unit, trees.tokens(transformer.block(statements), unit))
        except (RecursionError, ValueError, cst.ParserSyntaxError, cst.CSTValidationError) as error:
            is_deep = isinstance(error, RecursionError)
            reason = "it is nested too deeply" if is_deep else str(error).partition("\n")[0]
            raise Refusal(f"libcst cannot edit this statement ({reason})", unit.first) from None

    def _splice(self, unit: Unit, tokens: list[layout.Token]) -> None:
        self._kept_offsets.update([token.offset for token in tokens if token.is_original])
        for line in range(unit.first, unit.last + 1):
            self._lines[line - 1], self._unit_at[line] = [], unit
        self._lines[unit.first - 1] = list(layout.lay_out(tokens, self._source))

    def _unused(self) -> Iterator[MoveImport]:
        """Drop the imports whose every use was edited away."""
        for alias in sorted(self._module.nodes(ast.alias), key=bound_name):
            name = bound_name(alias)
            uses = self._module.names.get(name, ())
            is_lost = uses and all(map(self._is_left_out, uses))
            is_needed = not is_lost or name in self._speller.used_names or self._is_exported(name)
            if not is_needed and (alias.asname or alias.name == name):
                yield MoveImport(alias, None)

    def _is_left_out(self, use: ast.Name) -> bool:
        return use.lineno in self._unit_at and self._source.start(use) not in self._kept_offsets

    def _add_imports(self, line: int, statements: list[str]) -> None:
        line = self._unit_at[line].first if line in self._unit_at else line
        nodes = cst.parse_module("\n".join([*statements, ""]))
        tokens = ConcreteTrees(self._source).tokens([*nodes.body, *nodes.footer])
        new = layout.lay_out(tokens, self._source)
        self._lines[line - 1][:0] = [each._replace(origin=line) for each in new]
