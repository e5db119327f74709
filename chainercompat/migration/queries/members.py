"""A link's registered members: the lists that name them, and the assignments that replace them."""

from __future__ import annotations

import ast
from fnmatch import fnmatchcase

from chainercompat.migration.inference.kinds import NONE, patterns
from chainercompat.migration.inference.models.links import CHAIN, LINK
from chainercompat.migration.queries.syntax import called_name
from chainercompat.migration.rules.files import File, Files

_BUILT_IN_NAMES = {"W", "b", "gamma", "beta", "predictor", "upward", "lateral"}
_CONSTRUCTORS = ("chainer.Chain", "chainer.Link", "chainer.FunctionSet")
NAME_LISTS = {"_children": "registered_children", "_params": "registered_params"}
SET_METHODS = ("append", "extend", "add", "update", "remove")


def assignments(file: File) -> list[tuple[ast.Attribute, ast.expr]]:
    """Each `link.name = value`, where the receiver may be a link."""
    return [
        (target, node.value)
        for node in file.nodes(ast.Assign)
        for target in node.targets
        if isinstance(target, ast.Attribute) and file.may_be_a(target.value, LINK)
    ]


def replacements(file: File) -> list[tuple[ast.Attribute, ast.expr]]:
    """Those that may put a link, a Variable or an array in place of a registered member."""
    kinds = (LINK, "chainer.Variable", "numpy.ndarray")
    return [
        (target, value)
        for target, value in file.ask(assignments)
        if _is_registered(target.attr, file.project)
        and any(each.is_a(*kinds) for each in file.values(value) - NONE.alone)
        and not is_in_init_scope(target, file)
    ]


def opens_init_scope(node: ast.AST) -> bool:
    items = node.items if isinstance(node, ast.With) else ()
    return any(called_name(item.context_expr) == "init_scope" for item in items)


def is_in_init_scope(node: ast.AST, file: File) -> bool:
    return any(map(opens_init_scope, file.ancestors(node)))


def _is_registered(name: str, project: Files) -> bool:
    return name in project.ask(_registered_names) or any(
        fnmatchcase(name, glob) for glob in project.ask(_registered_globs)
    )


def _registered_globs(project: Files) -> list[str]:
    return [name for name in project.ask(_registered_names) if "*" in name]


def _registered_names(project: Files) -> set[str]:
    """As globs. A name of which nothing is known is left out, since it would match all."""
    names = set(_BUILT_IN_NAMES)
    for call in project.calls(*_CONSTRUCTORS, "chainercompat.v1.FunctionSet"):
        names.update(call.arguments)
    for call in project.calls("chainer.Chain.add_link", "chainer.Link.add_param"):
        names.update(patterns(call.values("name")))
    for file in project:
        if file.attributes("init_scope"):
            targets = (target for target, _ in file.ask(assignments))
            names.update(target.attr for target in targets if is_in_init_scope(target, file))
    return names - {"*"}


def is_name_set(names: ast.Attribute, file: File) -> bool:
    """Whether `link._children` or `link._params` is one of the lists that became sets."""
    return file.may_be_a(names.value, CHAIN if names.attr == "_children" else LINK)
