"""A link's registered members: the lists that name them, and the assignments that replace them."""

from __future__ import annotations

import ast
from fnmatch import fnmatchcase

from chainercompat.migration.inference.definitions import Class, Instance
from chainercompat.migration.inference.kinds import NONE, patterns
from chainercompat.migration.inference.models.links import CHAIN, CHAIN_LIST, LINK
from chainercompat.migration.inference.values import Value
from chainercompat.migration.queries.objects import defines, owners_of, stock_class
from chainercompat.migration.queries.surroundings import member_taken
from chainercompat.migration.queries.syntax import called_name
from chainercompat.migration.rules.files import File, Files

_BUILT_IN_NAMES = {"W", "b", "gamma", "beta", "predictor", "upward", "lateral"}
_CONSTRUCTORS = ("chainer.Chain", "chainer.Link", "chainer.FunctionSet")
NAME_LISTS = {"_children": "registered_children", "_params": "registered_params"}
SET_METHODS = ("append", "extend", "add", "update", "remove")
RESERVED_SINCE = {
    "init_scope": 2,
    "update_enabled": 2,
    "within_init_scope": 2,
    "append": 5,
    "forward": 5,
    "insert": 5,
    "device": 6,
}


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


def owners_of_reserved(project: Files) -> dict[str, set[Value]]:
    """For each name, the links on which the project defines it, before or after the renaming."""
    links = [cls.instance for cls in project.facts.classes if cls.instance.is_a(LINK)]
    owners: dict[str, set[Value]] = {name: set() for name in RESERVED_SINCE}
    for name in (name for name, since in RESERVED_SINCE.items() if project.options.target >= since):
        spellings = (name, f"{name}_")
        found: set[Value] = {link for link in links if any(defines(link, s) for s in spellings)}
        found |= owners_of(project, *spellings, context=ast.Store)
        owners[name] = {link for link in found if _collides(link, name)}
    return owners


def _collides(link: Value, name: str) -> bool:
    if name == "forward":
        return stock_class(link).startswith("chainer.links") and _runs_stock_call(link)
    return link.is_a(CHAIN_LIST if name in ("append", "insert") else LINK)


def _runs_stock_call(link: Value) -> bool:
    ancestors = link.cls.ancestors if isinstance(link, Instance) else ()
    scopes = [each.scope for each in ancestors if isinstance(each, Class)]
    used = (node.attr for each in scopes for node in each.module.within(each.node, ast.Attribute))
    delegates = "__call__" in used
    return delegates or not defines(link, "__call__")


def puts_back_children(project: Files) -> bool:
    """Whether an appended name may be an old one, as when layers are frozen for a while."""
    return any(
        member_taken(names, file) == "remove" and is_name_set(names, file)
        for file in project
        for names in file.attributes("_children")
    )
