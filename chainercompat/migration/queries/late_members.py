"""Parameters that a stock optimizer would miss or step twice: late, replaced and tied ones."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterator

from chainercompat.migration.inference.models.links import LINK
from chainercompat.migration.inference.scopes import Scope
from chainercompat.migration.queries.function_sets import link_assignments
from chainercompat.migration.queries.functions import (
    callers,
    function_name_at,
    importers,
    is_receiver,
)
from chainercompat.migration.queries.links import (
    constructions,
    family,
    lazy_names,
    link_method_call,
    literal_name,
)
from chainercompat.migration.queries.members import (
    NAME_LISTS,
    SET_METHODS,
    assignments,
    is_in_init_scope,
    is_name_set,
    replacements,
)
from chainercompat.migration.queries.objects import holds_a, may_share
from chainercompat.migration.queries.places import same
from chainercompat.migration.queries.setups import Setup, setups
from chainercompat.migration.queries.surroundings import loops_around, member_taken
from chainercompat.migration.rules.files import File, Files


def with_tied_parameters(project: Files) -> Iterator[Setup]:
    for file in project:
        named = [pair for pair in file.ask(replacements) if not isinstance(pair[1], ast.Call)]
        uses = Counter(made for _, value in named for made in constructions(value, file))
        for target, value in named:
            made = constructions(value, file) if isinstance(value, ast.Name) else set()
            loops = set(loops_around(value, file))
            is_only_use = made and all(
                uses[it] == 1 and loops <= {*loops_around(*it)} for it in made
            )
            if holds_a(value, file, LINK, "chainer.Variable") and not is_only_use:
                yield from _reaching(target.value, file)


def with_late_members(project: Files) -> Iterator[Setup]:
    for file in project:
        for link in _changed_links(file):
            if not _is_under_construction(link, file):
                reaching = _reaching(link, file)
                yield from (each for each in reaching if _may_follow(link, file, each, set()))


def _changed_links(file: File) -> Iterator[ast.expr]:
    yield from (change.value for change in _changes(file))
    for call in file.calls("builtins.setattr"):
        if any(holds_a(value, file, LINK) for value in call.node.args[2:]):
            yield call.node.args[0]


def _changes(file: File) -> Iterator[ast.Attribute]:
    """Each `link.x` through which the program changes what the link has registered."""
    for method in file.attributes("add_link", "add_param"):
        call = link_method_call(method, file)
        if call and literal_name(call) not in file.project.ask(lazy_names) - {None}:
            yield method
    yield from (target for target, _ in file.ask(replacements))
    yield from link_assignments(file)
    if file.attributes("init_scope"):
        yield from (target for target, _ in file.ask(assignments) if is_in_init_scope(target, file))
    for names in file.attributes(*NAME_LISTS):
        is_edited = member_taken(names, file) in SET_METHODS
        if (is_edited or isinstance(names.ctx, ast.Store)) and is_name_set(names, file):
            yield names


def _reaching(link: ast.expr, file: File) -> list[Setup]:
    changed = family(file.values(link), file.project)
    return [setup for setup in file.project.ask(setups) if may_share(setup.links, changed)]


def _is_under_construction(link: ast.expr, file: File) -> bool:
    return is_receiver(link, file) and function_name_at(link, file) == "__init__"


def _may_follow(place: ast.expr, file: File, setup: Setup, seen: set[Scope]) -> bool:
    """Whether the setup may have run by the time the program reaches `place`."""
    scope, loops = file.scope(place), set(loops_around(place, file))
    is_remade = any(_assigns(loop, place, file) for loop in loops)
    earlier = [
        call
        for call in scope.calls
        if (call.end_lineno or 0) < place.lineno
        or (call is not place and not is_remade and loops & set(loops_around(call, file)))
    ]
    home = setup.file.scope(setup.call)
    if setup.call in earlier or home in file.facts.reachable(earlier):
        return True
    if scope.parent is None:
        users = file.project.ask(importers)[setup.file]
        return home.parent is None and home is not scope and file in users
    if scope in seen or _assigns(scope.node, place, file):
        return False
    seen.add(scope)
    calls = file.project.ask(callers)[scope]
    if getattr(scope.node, "name", "") == "__init__" and isinstance(place, ast.Call):
        return False
    return not calls or any(_may_follow(call, each, setup, seen) for call, each in calls)


def _assigns(block: ast.AST, link: ast.expr, file: File) -> bool:
    """Whether the link is built inside the block."""
    built = (node for node in file.within(block, ast.Assign) if isinstance(node.value, ast.Call))
    return any(same(target, link, file) for node in built for target in node.targets)
