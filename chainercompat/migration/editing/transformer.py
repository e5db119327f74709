"""The libcst transformer that applies the edits of a file to its units."""

from __future__ import annotations

import ast
import functools
import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import libcst as cst

from chainercompat.migration.editing import comma_lists, templates
from chainercompat.migration.editing.code import Code, Part, Quoted, Ref
from chainercompat.migration.editing.concrete import ConcreteTrees
from chainercompat.migration.editing.edits import (
    AddParameter,
    Edit,
    EditArgument,
    Insert,
    Line,
    MoveImport,
    Rename,
    Replace,
    ReplaceOperator,
    ReplaceStatement,
    Wrap,
    leaves,
    names_a_shim,
)
from chainercompat.migration.editing.precedence import ATOM, ELEMENT, GENERATOR, needed, precedence
from chainercompat.migration.editing.spelling import Speller
from chainercompat.migration.inference.scopes import parent_of
from chainercompat.migration.sources.lexing import end_of_statement

_NAME_FIELDS: dict[type, str] = {cst.Attribute: "attr", cst.Arg: "keyword"}


class EditTransformer(templates.QuickTransformer):
    """Visits only the paths to edits, and nothing that an edit leaves out."""

    def __init__(self, trees: ConcreteTrees, speller: Speller, edits: Iterable[Edit]) -> None:
        self._trees = trees
        self._source = trees.source
        self._speller = speller
        self._edits: dict[cst.CSTNode, list[Edit]] = defaultdict(list)
        self._paths: set[cst.CSTNode] = set()
        for edit in edits:
            for node in set(self._targets(edit)):
                self._edits[node].append(edit)
                self._paths.update(trees.ancestry(node))

    def _targets(self, edit: Edit) -> Iterator[cst.CSTNode]:
        """A comment or a block belongs to whole lines, as does a statement that shares none."""
        for each in edit.statements if isinstance(edit, Wrap) else [edit.node]:
            node = self._trees.find(each)
            line = self._trees.parents.get(node)
            is_alone = type(line) is cst.SimpleStatementLine and len(line.body) == 1
            is_of_line = is_alone and isinstance(edit, (Insert, ReplaceStatement))
            if is_of_line or isinstance(edit, Wrap) or _is_comment(edit):
                node = next(it for it in self._trees.ancestry(node) if hasattr(it, "leading_lines"))
            yield node

    def _edits_of(self, node: cst.CSTNode, kind: Any) -> list[Any]:
        return [edit for edit in self._edits.get(node, ()) if isinstance(edit, kind)]

    def on_visit(self, node: cst.CSTNode) -> bool:
        """`on_leave` goes into some nodes itself, to choose among their children."""
        if node not in self._edits:
            return node in self._paths and type(node) is not cst.IndentedBlock
        return not self._edits_of(node, (Replace, EditArgument, ReplaceStatement))

    def on_leave(self, original_node: Any, updated_node: Any) -> Any:
        if original_node not in self._paths:
            return original_node
        if type(original_node) is cst.IndentedBlock:
            return original_node.with_changes(body=self.block(original_node.body))
        new = self._trees.successor(original_node, updated_node)
        if original_node not in self._edits:
            return new
        if replacements := self._edits_of(original_node, Replace):
            new = self._in_place_of(original_node, self._without_parentheses(original_node))
            touches_word = self._source.touches_word(replacements[0].node)
            return self._tightened(new, ATOM + 1) if touches_word else new
        new = self._trees.changed(new, **dict(self._changes(original_node, new)))
        if isinstance(original_node, cst.BaseSmallStatement):
            return cst.FlattenSentinel(self._on_shared_line(original_node, new))
        return new

    def _changes(self, old: Any, new: Any) -> Iterator[tuple[str, object]]:
        """The fields that the node's own edits change."""
        if arguments := self._edits_of(old, EditArgument):
            yield "func", old.func.visit(self)
            yield "args", (args := self._arguments(old, arguments))
            if not args:
                yield "whitespace_before_args", cst.SimpleWhitespace("")
        for edit in self._edits_of(old, Rename):
            yield _NAME_FIELDS.get(type(old), "name"), cst.Name(edit.name)
        for edit in self._edits_of(old, ReplaceOperator):
            yield "operator", _operator(old, edit.symbol)
        if edits := self._edits_of(old, AddParameter):
            defaults = [(edit.name, self._new(edit.node, edit.code, ELEMENT)) for edit in edits]
            yield "params", comma_lists.with_parameters(new.params, defaults)
        if edits := self._edits_of(old, MoveImport):
            gone = [parent_of(edit.node).names.index(edit.node) for edit in edits]
            yield "names", comma_lists.without(old.names, gone)
        if edits := [edit for edit in self._edits_of(old, Insert) if _is_comment(edit)]:
            comments = self._new_lines([edit.code for edit in edits], edits[0].node)
            yield "leading_lines", [*old.leading_lines, *comments]  # As of an `elif`.

    def block(self, statements: Sequence[Any], depth: int = 0) -> list[Any]:
        """The edited statements, with the comments and blank lines among them."""
        body: list[Any] = []
        for wraps, group in itertools.groupby(statements, lambda it: self._wraps(it)[depth:][:1]):
            run = list(group)
            if not wraps:
                body += [new for old in run for new in (*old.leading_lines, *self._lines(old))]
                continue
            inner = self.block(run, depth + 1)
            if wraps[0].context is not None:
                above = len(run[0].leading_lines)
                header = Code("with {}:", wraps[0].context)
                body += [*inner[:above], *self._new_lines([header], wraps[0].node)]
                del inner[:above]
            opened = cst.ensure_type(body[-1].body, cst.IndentedBlock)
            block = opened.with_changes(body=[*opened.body, *opened.footer, *inner], footer=())
            body[-1] = self._trees.changed(body[-1], body=block)
        return body

    def _wraps(self, line: cst.CSTNode) -> list[Wrap]:
        """Outermost first. Where two overlap in part, the shorter is cut in two."""
        wraps = self._edits_of(line, Wrap)
        return sorted(wraps, key=lambda wrap: -len(wrap.statements) - (wrap.context is None))

    def _lines(self, line: Any) -> list[Any]:
        """What a line or a compound statement becomes, without the lines that lead up to it."""
        if edit := next(iter(self._edits_of(line, ReplaceStatement)), None):
            ending = self._source.rest_of_line(self._source.end(edit.node))
            if not edit.lines:  # Its comment stays, unless that was for a linter.
                ending = "" if "noqa" in ending.lower() else "".join(ending.partition("#")[1:])
            new = self._new_lines(edit.lines, edit.node, ending) if edit.lines or ending else []
        else:
            new = [self._trees.changed(line.visit(self), leading_lines=())]
        return self._with_inserts(line, new)

    def _on_shared_line(self, old: Any, new: Any) -> list[cst.BaseSmallStatement]:
        nodes = [new]
        if edits := self._edits_of(old, ReplaceStatement):
            nodes = self._new_lines(edits[0].lines or ["pass"], edits[0].node)
            *others, last = nodes.pop().body
            nodes += [*others, self._trees.changed(last, semicolon=old.semicolon)]
        nodes = self._with_inserts(old, nodes)
        return [each for node in nodes for each in getattr(node, "body", [node])]

    def _with_inserts(self, statement: cst.CSTNode, nodes: list[Any]) -> list[Any]:
        before: list[Any] = []
        for edit in self._edits_of(statement, Insert):
            (before if edit.before else nodes).extend(self._new_lines([edit.code], edit.node))
        return [*before, *nodes]

    def _new_lines(self, lines: Sequence[Line | Part], place: Any, ending: str = "") -> list[Any]:
        new = templates.statements(lines, ending, functools.partial(self._new, place))
        return self._trees.made_for(place, new)

    def _new(self, place: Any, part: Part, least: int = GENERATOR) -> Any:
        """The node for new code at `place`, binding at least as tightly as `least`."""
        if isinstance(part, Ref):
            part = self._speller.spell(part.path, place, place.lineno)
        elif isinstance(part, Quoted):
            literal, quote = repr(part.text), self._source.quote
            part = literal if quote in literal[1:-1] else quote + literal[1:-1] + quote
        if isinstance(part, (Code, str)):
            (line,) = templates.statements([part], "", functools.partial(self._new, place))
            new: Any = cst.ensure_type(line.body[0], cst.Expr).value
        elif isinstance(part, ast.keyword):
            new = self._trees.find(part).visit(self).keyword
        elif isinstance(part, ast.Starred):
            new = cst.StarredElement(self._trees.find(part.value).visit(self))
        else:
            new = self._without_parentheses(self._trees.find(part))
            if part.lineno != part.end_lineno and _breaks_outside_brackets(new):
                least = ATOM + 1
        return self._tightened(new, least)

    def _tightened(self, node: Any, least: int) -> Any:
        if getattr(node, "lpar", ()) or precedence(node) >= least:
            return node
        return self._trees.changed(node, lpar=[cst.LeftParen()], rpar=[cst.RightParen()])

    def _without_parentheses(self, node: Any) -> Any:
        """The user's expression with its edits."""
        if replacements := self._edits_of(node, Replace):
            # While one is applied, the next applies to the node within it.
            edits, edit = self._edits[node], min(replacements, key=_rank)
            self._edits[node] = [each for each in edits if each is not edit]
            new = self._new(edit.node, edit.code)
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

    def _arguments(self, call: cst.Call, edits: list[EditArgument]) -> list[cst.Arg]:
        place = edits[0].node
        slots = max((edit.slots for edit in edits), key=len)
        dropped = {edit.name for edit in edits if edit.drop}
        codes = {edit.name: edit.code for edit in edits if edit.code is not None}
        renamed = {edit.name: edit.keyword for edit in edits if edit.keyword}
        args: list[Any] = []
        gone, has_slid = [], False
        for index, arg in enumerate(call.args):
            name = arg.keyword.value if arg.keyword else dict(enumerate(slots)).get(index, "")
            has_slid |= not arg.keyword and (name in dropped or name in renamed)
            if name in dropped:
                gone.append(index)
                codes.pop(name, None)
            elif name in codes:
                value = self._in_place_of(arg.value, self._new(place, codes.pop(name)))
                arg = arg.with_changes(value=value)
            else:
                arg = cst.ensure_type(arg.visit(self), cst.Arg)
                arg = arg.with_changes(value=self._tightened(arg.value, GENERATOR + 1))
            if name in renamed or (name and has_slid and not arg.keyword):
                arg = comma_lists.with_keyword(arg, renamed.get(name, name))
            args.append(arg)
        for name, code in codes.items():
            value = self._new(place, code, ELEMENT)
            if gone:  # It takes the place of a dropped argument.
                index = gone.pop(0)
                args[index] = comma_lists.with_keyword(args[index].with_changes(value=value), name)
            else:
                new = comma_lists.with_keyword(cst.Arg(value), name)
                comma_lists.append(args, new, self._gap_for_new_argument(place))
        return comma_lists.without(args, gone)

    def _gap_for_new_argument(self, call: ast.Call) -> str:
        """It would be lost at the end of a last argument that hangs over several lines."""
        last = max(_values(call), key=self._source.start, default=call)
        inner = _values(last) if isinstance(last, ast.Call) else []
        first_line = min((node.lineno for node in inner), default=last.lineno)
        return f"\n{self._source.indent(first_line)}" if first_line > last.lineno else " "


def _is_comment(edit: Edit) -> bool:
    return isinstance(edit, Insert) and isinstance(edit.code, Line) and edit.code.code is None


def _breaks_outside_brackets(node: cst.CSTNode) -> bool:
    code = comma_lists.code_for(node)
    return end_of_statement(code, 0) < len(code)


def _values(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(keyword.value for keyword in call.keywords)]


def _rank(edit: Replace) -> tuple[bool, bool]:
    """One that holds the node itself wraps the others, of which a shim wins."""
    return all(leaf is not edit.node for leaf in leaves(edit)), not names_a_shim(edit)


def _grouping_pairs(node: cst.CSTNode) -> int:
    """How many of its parentheses only group it. Tuples and generators own the innermost."""
    return max(len(getattr(node, "lpar", ())) - isinstance(node, (cst.Tuple, cst.GeneratorExp)), 0)


def _operator(node: Any, symbol: str) -> object:
    line: Any = cst.parse_statement(f"a {symbol} b")
    sample = line.body[0] if isinstance(node, cst.AugAssign) else line.body[0].value
    return type(sample.operator)(node.operator.whitespace_before, node.operator.whitespace_after)
