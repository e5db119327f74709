"""Whether a sort leaves anything of the order in which the items came."""

from __future__ import annotations

import ast

from chainercompat.migration.inference.containers import Mapping
from chainercompat.migration.inference.values import Value
from chainercompat.migration.queries.definitions import Located, origins
from chainercompat.migration.queries.surroundings import is_call_of, method_call
from chainercompat.migration.queries.syntax import argument, called_name, is_constant, method_name
from chainercompat.migration.rules.files import File, Files

_PAIRS = ("items", "iteritems", "viewitems")
# These give pairs, of which no two start alike.
_NAMED_PAIRS = (*_PAIRS, "namedparams", "namedlinks", "enumerate")


def is_sorting(node: ast.expr, file: File) -> bool:
    """Whether it is the result of a sort, or a list that is being sorted."""
    is_result = method_name(node) == "most_common" or is_call_of(node, file, "builtins.sorted")
    return is_result or bool(method_call(node, file, "sort"))


def total_sorts(aliases: list[Located]) -> list[Located]:
    """The mentions of a list at which it is sorted in place, without ties."""
    return [
        each
        for each in aliases
        if (sort := method_call(*each, "sort")) and not leaves_ties(sort, each.file)
    ]


def before_sorts(aliases: list[Located]) -> list[Located]:
    """The mentions of a list that may find it as it was before any such sort."""
    for sort, file in total_sorts(aliases):
        below = _neighbours(sort, file)[1]
        aliases = [it for it in aliases if below.isdisjoint(file.ancestors(it.node))]
    return aliases


def is_sorted_later(node: ast.expr, sort: ast.expr, file: File) -> bool:
    """Whether the sort comes further down in the node's block, or in one around it."""
    is_above = not _neighbours(sort, file)[0].isdisjoint(file.ancestors(node))
    return is_above and file.scope(node) is file.scope(sort)


def _neighbours(node: ast.expr, file: File) -> tuple[set[ast.stmt], set[ast.stmt]]:
    """The statements of its block above its own, and those from its own on."""
    statement = file.statement(node)
    block = file.module.block_of(statement)
    index = block.index(statement)
    return set(block[:index]), set(block[index:])


def leaves_ties(sort: ast.Call, file: File) -> bool:
    """Whether it may rank two items alike, as a sort by count does."""
    is_method = isinstance(sort.func, ast.Attribute)
    key = argument(sort, None, "key")
    if key is None:
        return bool(argument(sort, int(not is_method), "cmp"))
    if isinstance(key, ast.Lambda):
        parts = key.body.elts if isinstance(key.body, ast.Tuple) else [key.body]
        if any(_is_parameter(part, key) for part in parts):
            return False
        fields = [it for it in parts if isinstance(it, ast.Subscript)]
        indices = [it.slice for it in fields if _is_parameter(it.value, key)]
    elif isinstance(key, ast.Call) and is_call_of(key, file, "operator.itemgetter"):
        parts = indices = key.args
    else:
        return True
    # The first field of a row that is sorted by several is there to break the ties.
    items = sort.func.value if isinstance(sort.func, ast.Attribute) else sort.args[0]
    is_unique = len(parts) > 1 or _has_named_pairs(items, file)
    return not (is_unique and any(is_constant(index, 0) for index in indices))


def sorts_options_by_value(items: ast.expr, key: ast.Lambda, file: File) -> bool:
    """Whether it ranks the pairs of a `**keywords` or of `vars(..)` by their second field."""
    field = key.body
    is_by_value = isinstance(field, ast.Subscript) and (
        _is_parameter(field.value, key) and is_constant(field.slice, 1)
    )
    method = items.func if isinstance(items, ast.Call) else None
    if not is_by_value or not isinstance(method, ast.Attribute) or method.attr not in _PAIRS:
        return False
    table = method.value
    if any(is_call_of(node, home, "builtins.vars") for node, home in origins(table, file)):
        return True
    return not file.values(table).isdisjoint(file.project.ask(_keyword_tables))


def _keyword_tables(project: Files) -> set[Value]:
    return {
        value
        for file in project
        for function in file.nodes(ast.FunctionDef)
        if function.args.kwarg
        for name in file.names(function.args.kwarg.arg)
        if function in file.ancestors(name)
        for value in file.values(name)
        if isinstance(value, Mapping)
    }


def _is_parameter(node: ast.expr, key: ast.Lambda) -> bool:
    return isinstance(node, ast.Name) and [node.id] == [each.arg for each in key.args.args]


def _has_named_pairs(items: ast.expr, file: File) -> bool:
    calls = [it for it in (items, *file.holding_any(file.values(items))) if type(it) is ast.Call]
    copied = [arg for it in calls if is_call_of(it, file, "builtins.list") for arg in it.args]
    return any(called_name(it) in _NAMED_PAIRS for it in (*calls, *copied))
