"""The libcst transformer for the edits within a statement."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import libcst as cst

from chainercompat.migration.editing import comma_lists, templates
from chainercompat.migration.editing.code import Code, Part, Quoted, Ref
from chainercompat.migration.editing.concrete import ConcreteTrees
from chainercompat.migration.editing.edits import (
    AddParameter,
    Edit,
    EditArgument,
    EditImport,
    Rename,
    Replace,
    ReplaceOperator,
    leaves,
    names_a_shim,
)
from chainercompat.migration.editing.layout import breaks_outside_brackets
from chainercompat.migration.editing.precedence import (
    ATOM,
    ELEMENT,
    GENERATOR,
    is_too_loose,
    needed,
)
from chainercompat.migration.editing.spelling import Speller

_NAME_FIELDS: dict[type, str] = {cst.Attribute: "attr", cst.Arg: "keyword"}


class ExpressionTransformer(templates.QuickTransformer):
    """Visits only the paths to edits, and nothing that an edit leaves out."""

    def __init__(self, trees: ConcreteTrees, speller: Speller, edits: Iterable[Edit]) -> None:
        self._trees = trees
        self._source = trees.source
        self._speller = speller
        self._edits: dict[cst.CSTNode, list[Edit]] = defaultdict(list)
        self._paths: set[cst.CSTNode] = set()
        for edit in edits:
            self._edits[node := trees.find(edit.node)].append(edit)
            self._paths.update(trees.ancestry(node))

    def _edits_of(self, node: cst.CSTNode, kind: Any) -> list[Any]:
        return [edit for edit in self._edits.get(node, ()) if isinstance(edit, kind)]

    def on_visit(self, node: cst.CSTNode) -> bool:
        return node in self._paths and not self._edits_of(node, (Replace, EditArgument))

    def on_leave(self, original_node: Any, updated_node: Any) -> Any:
        if original_node not in self._paths:
            return original_node
        if replacements := self._edits_of(original_node, Replace):
            new = self._in_place_of(original_node, self._without_parentheses(original_node))
            touches_word = self._source.touches_word(replacements[0].node)
            return self._tightened(new, ATOM + 1) if touches_word else new
        if arguments := self._edits_of(original_node, EditArgument):
            updated_node = self._with_arguments(original_node, arguments)
        for edit in self._edits.get(original_node, ()):
            if isinstance(edit, Rename):
                field = _NAME_FIELDS.get(type(original_node), "name")
                updated_node = updated_node.with_changes(**{field: cst.Name(edit.name)})
            elif isinstance(edit, ReplaceOperator):
                updated_node = _with_operator(updated_node, edit.symbol)
            elif isinstance(edit, AddParameter):
                default = self._new(edit.code, edit.node, ELEMENT)
                params = comma_lists.with_parameter(updated_node.params, edit.name, default)
                updated_node = updated_node.with_changes(params=params)
            elif isinstance(edit, EditImport):
                updated_node = _with_imported_names(updated_node, edit)
        return self._trees.successor(original_node, updated_node)

    def _new(self, part: Part, place: Any, least: int = GENERATOR) -> Any:
        """The node for new code at `place`, binding at least as tightly as `least`."""
        if isinstance(part, Ref):
            part = self._speller.spell(part.path, place, place.lineno)
        elif isinstance(part, Quoted):
            literal, quote = repr(part.text), self._source.quote
            part = literal if quote in literal[1:-1] else quote + literal[1:-1] + quote
        if isinstance(part, Code) and part.template == "{}":
            return self._new(part.parts[0], place, least)
        if isinstance(part, (Code, str)):
            new = templates.expression(part, lambda inner, least: self._new(inner, place, least))
        elif isinstance(part, ast.keyword):
            new = self._trees.find(part).visit(self).keyword
        elif isinstance(part, ast.Starred):
            new = cst.StarredElement(self._trees.find(part.value).visit(self))
        elif isinstance(part, ast.stmt):
            kept = self._trees.find(part).visit(self)
            new = self._trees.changed(kept, semicolon=cst.MaybeSentinel.DEFAULT)
        else:
            new = self._without_parentheses(self._trees.find(part))
            if part.lineno != part.end_lineno and breaks_outside_brackets(
                self._trees.tokens([new])
            ):
                least = ATOM + 1
        return self._tightened(new, least)

    def _tightened(self, node: Any, least: int) -> Any:
        if not is_too_loose(node, least):
            return node
        return self._trees.changed(node, lpar=[cst.LeftParen()], rpar=[cst.RightParen()])

    def _without_parentheses(self, node: Any) -> Any:
        """The user's expression with its edits."""
        if replacements := self._edits_of(node, Replace):
            # While one is applied, the next applies to the node within it.
            edits, edit = self._edits[node], min(replacements, key=_rank)
            self._edits[node] = [each for each in edits if each is not edit]
            new = self._new(edit.code, edit.node)
            self._edits[node] = edits
            return new
        new = node.visit(self)
        if count := _grouping_pairs(node):
            return self._trees.changed(new, lpar=new.lpar[count:], rpar=new.rpar[:-count])
        return new

    def _in_place_of(self, old: Any, new: Any) -> Any:
        if count := _grouping_pairs(old):
            lpar, rpar = [*old.lpar[:count], *new.lpar], [*new.rpar, *old.rpar[-count:]]
            return self._trees.changed(new, lpar=lpar, rpar=rpar)
        return self._tightened(new, needed(self._trees.parents[old], old))

    def _with_arguments(self, call: cst.Call, edits: list[EditArgument]) -> cst.Call:
        place = edits[0].node
        slots = max((edit.slots for edit in edits), key=len)
        dropped = {edit.name for edit in edits if edit.drop}
        codes = {edit.name: edit.code for edit in edits if edit.code is not None}
        renamed = {edit.name: edit.keyword for edit in edits if edit.keyword}
        func = call.func.visit(self)
        args: list[Any] = []
        gone, has_slid = [], False
        for index, arg in enumerate(call.args):
            name = arg.keyword.value if arg.keyword else dict(enumerate(slots)).get(index, "")
            has_slid |= not arg.keyword and (name in dropped or name in renamed)
            if name in dropped:
                gone.append(index)
                codes.pop(name, None)
            elif name in codes:
                value = self._in_place_of(arg.value, self._new(codes.pop(name), place))
                arg = arg.with_changes(value=value)
            else:
                arg = cst.ensure_type(arg.visit(self), cst.Arg)
                arg = arg.with_changes(value=self._tightened(arg.value, GENERATOR + 1))
            if name in renamed or (name and has_slid and not arg.keyword):
                arg = comma_lists.with_keyword(arg, renamed.get(name, name))
            args.append(arg)
        for name, code in codes.items():
            value = self._new(code, place, ELEMENT)
            if gone:  # It takes the place of a dropped argument.
                index = gone.pop(0)
                args[index] = comma_lists.with_keyword(args[index].with_changes(value=value), name)
            else:
                new = comma_lists.with_keyword(cst.Arg(value), name)
                comma_lists.append(args, new, self._gap_for_new_argument(place))
        for index in reversed(gone):
            comma_lists.remove(args, index)
        opening = call.whitespace_before_args if args else cst.SimpleWhitespace("")
        return call.with_changes(func=func, args=args, whitespace_before_args=opening)

    def _gap_for_new_argument(self, call: ast.Call) -> str:
        """It would be lost at the end of a last argument that hangs over several lines."""
        last = max(_values(call), key=self._source.start, default=call)
        inner = _values(last) if isinstance(last, ast.Call) else []
        first_line = min((node.lineno for node in inner), default=last.lineno)
        return f"\n{self._source.indent(first_line)}" if first_line > last.lineno else " "


def _values(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(keyword.value for keyword in call.keywords)]


def _rank(edit: Replace) -> tuple[bool, bool]:
    """One that holds the node itself wraps the others, of which a shim wins."""
    return all(leaf is not edit.node for leaf in leaves(edit)), not names_a_shim(edit)


def _grouping_pairs(node: cst.CSTNode) -> int:
    """How many of its parentheses only group it. Tuples and generators own the innermost."""
    return max(len(getattr(node, "lpar", ())) - isinstance(node, (cst.Tuple, cst.GeneratorExp)), 0)


def _with_operator(node: Any, symbol: str) -> Any:
    line: Any = cst.parse_statement(f"a {symbol} b")
    sample = line.body[0] if isinstance(node, cst.AugAssign) else line.body[0].value
    operator = type(sample.operator)(
        node.operator.whitespace_before, node.operator.whitespace_after
    )
    return node.with_changes(operator=operator)


def _with_imported_names(node: Any, edit: EditImport) -> Any:
    names = list(node.names)
    for index in sorted(map(edit.node.names.index, edit.dropped), reverse=True):
        comma_lists.remove(names, index)
    for name in edit.added:
        names = comma_lists.with_name(names, name)
    return node.with_changes(names=names)
