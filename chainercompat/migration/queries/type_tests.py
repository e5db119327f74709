"""Where a program takes the class of an object, and what it does with that."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from chainercompat.migration.inference.definitions import Class
from chainercompat.migration.queries.definitions import origins, taken_out_of, uses
from chainercompat.migration.queries.functions import function_name_at, is_method_of
from chainercompat.migration.queries.surroundings import consumer, is_call_of, member_taken
from chainercompat.migration.rules.files import File

FUNCTION_HOOK = ("chainer.FunctionHook", "chainer.function.FunctionHook")
HOOK_METHODS = [
    f"{way}_{when}process" for way in ("forward", "backward") for when in ("pre", "post")
]
_PEDIGREE = ("__module__", "__base__", "__bases__", "__mro__", "mro")


def class_reads(file: File) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Each `type(x)` and `x.__class__`, with its `x`."""
    for call in file.calls("builtins.type"):
        if len(call.node.args) == 1 and not isinstance(call.node.args[0], ast.Starred):
            yield call.node, call.node.args[0]
    for node in file.attributes("__class__"):
        if isinstance(node.ctx, ast.Load):
            yield node, node.value


def compared_with(node: ast.expr, file: File) -> list[ast.expr]:
    """The other operands of the comparison that the node is in, those in a tuple one by one."""
    test = file.parent(node)
    operands = (test.left, *test.comparators) if isinstance(test, ast.Compare) else ()
    return [part for each in operands if each is not node for part in getattr(each, "elts", [each])]


def meets_another_objects_class(read: ast.expr, file: File) -> bool:
    """Whether the class is told from one that no name in the code stands for."""
    for use in uses(read, file):
        others = compared_with(use, file)
        is_named = (file.name_of(it) or _is_own_class(it, file) for it in others)
        is_key = getattr(file.parent(use), "slice", None) is use or consumer(use, file) == ".get"
        is_tested_for = consumer(use, file) in ("builtins.isinstance", "builtins.issubclass")
        is_second = is_tested_for and use in file.parent(use).args[1:]
        is_examined = member_taken(use, file) in _PEDIGREE or _is_searched_as_text(use, file)
        if not all(is_named) or is_key or is_second or is_examined:
            return True
    return False


def _is_searched_as_text(cls: ast.expr, file: File) -> bool:
    """As in `'chainer.links' in str(type(link))`."""
    if consumer(cls, file) not in ("builtins.str", "builtins.repr"):
        return False
    texts = uses(file.parent(cls), file)
    return any(compared_with(text, file) or member_taken(text, file) for text in texts)


def _is_own_class(node: ast.expr, file: File) -> bool:
    is_none_type = is_call_of(node, file, "builtins.type") and not file.may_be_a(
        getattr(node, "args", [node])[0], "chainer.Link", "chainer.Optimizer", "chainer.Variable"
    )
    return is_none_type or all(isinstance(value, Class) for value in file.values(node))


def is_function_of_the_graph(node: ast.expr, file: File) -> bool:
    """Whether it is a Variable's creator, or the function that a hook is given."""
    for source in taken_out_of(node, file):
        if isinstance(source, ast.arg):
            parameters = file.parent(source).args
            is_hook = function_name_at(node, file) in HOOK_METHODS and parameters[1:2] == [source]
            if is_hook and is_method_of(file.scope(node), file, *FUNCTION_HOOK):
                return True
        elif getattr(source, "attr", None) == "creator":
            return True
    return any(getattr(origin, "attr", None) == "creator" for origin, _ in origins(node, file))
