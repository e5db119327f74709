"""The optimizers that meet on one link."""

from __future__ import annotations

import ast
import itertools
from collections import defaultdict
from collections.abc import Iterator

from chainercompat.migration.inference.externals import Object
from chainercompat.migration.inference.models.links import LINK
from chainercompat.migration.inference.values import UNKNOWN, Values, union
from chainercompat.migration.queries.functions import (
    argument_for,
    callers,
    importers,
    is_called_from_outside,
)
from chainercompat.migration.queries.links import constructions, family
from chainercompat.migration.queries.objects import may_share, with_contents
from chainercompat.migration.queries.places import spelled_alike, spellings
from chainercompat.migration.queries.setups import Setup, setups
from chainercompat.migration.queries.surroundings import loops_around
from chainercompat.migration.queries.syntax import method_name, names_in
from chainercompat.migration.rules.files import File, Files


def with_shared_links(project: Files) -> Iterator[Setup]:
    """The setups whose optimizer may share a parameter with another that is still in use."""
    every = [each for setup in project.ask(setups) for each in _by_caller(setup)]
    yield from filter(_repeats_on_one_link, every)
    yield from filter(_may_repeat_outside, project.ask(setups))
    by_program: dict[File, list[int]] = defaultdict(list)
    for index, setup in enumerate(every):
        for program in _programs(setup):
            by_program[program].append(index)
    pairs = {pair for group in by_program.values() for pair in itertools.combinations(group, 2)}
    for first, second in ((every[i], every[j]) for i, j in sorted(pairs)):
        is_shared = may_share(first.links, second.links) and not _are_apart(first, second)
        if is_shared and not _replaces(first, second):
            yield from (first, second)


def _by_caller(setup: Setup) -> list[Setup]:
    """A function that sets up on its parameter stands for one setup at each of its calls."""
    project, scope = setup.file.project, setup.file.scope(setup.call)
    function, name = project.facts.function(scope), getattr(setup.link, "id", "")
    if not function or name not in function.positional or not project.ask(callers)[scope]:
        return [setup]
    found = []
    for call, file in project.ask(callers)[scope]:
        holder = next(iter(getattr(file.parent(call), "targets", ())), None)
        is_dropped = isinstance(file.parent(call), ast.Expr) and not _is_kept(setup)
        if link := argument_for(name, function, call):
            holder = call.func if is_dropped else holder
            found.append(Setup(file, call, holder, link, setup.optimizers))
    return found or [setup]


def _may_repeat_outside(setup: Setup) -> bool:
    """Whether a library's user may get two optimizers for a link that is the user's own."""
    file, scope = setup.file, setup.file.scope(setup.call)
    if not is_called_from_outside(scope, file.project) or _is_local(setup):
        return False
    function = file.facts.function(scope)
    return bool(function and names_in(setup.link) & {*function.named, function.receiver})


def _is_kept(setup: Setup) -> bool:
    """Whether the optimizer may outlive the next assignment to its name."""
    if not isinstance(setup.holder, (ast.Name, ast.Attribute)):
        return True
    file = setup.file
    for node in spelled_alike(setup.holder, file.scope(setup.call).node, file):
        parent = file.parent(node)
        is_stored = isinstance(parent, ast.Assign) and parent.value is node
        is_listed = isinstance(parent, (ast.For, ast.comprehension, ast.Tuple, ast.List))
        if is_stored or is_listed or method_name(parent) == "append":
            return True
    return False


def _repeats_on_one_link(setup: Setup) -> bool:
    loops = loops_around(setup.call, setup.file)
    if not loops or not _is_kept(setup):
        return False
    names = setup.file.within(loops[0], ast.Name)
    changing = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    varies = not changing.isdisjoint(names_in(setup.link))
    return not varies or not _are_disjoint(setup.file.values(setup.link), setup.file.project)


def _are_disjoint(links: Values, project: Files) -> bool:
    families = [family(link.alone, project) for link in links]
    return not any(may_share(*pair) for pair in itertools.combinations(families, 2))


def _replaces(first: Setup, second: Setup) -> bool:
    """Whether only one of the two optimizers is in use at a time."""
    if _is_kept(first) or _is_kept(second):
        return False
    in_one_scope = first.file.scope(first.call) is second.file.scope(second.call)
    if _have_one_holder(first, second) and (in_one_scope or first.optimizers == second.optimizers):
        return True
    return (
        not in_one_scope
        and _is_local(first)
        and _is_local(second)
        and _are_functions(first, second)
    )


def _have_one_holder(first: Setup, second: Setup) -> bool:
    one, other = first.holder, second.holder
    if isinstance(one, ast.Attribute) and isinstance(other, ast.Attribute):
        owners = first.file.values(one.value), second.file.values(other.value)
        return one.attr == other.attr and may_share(*owners)
    return isinstance(one, ast.Name) and other in spellings(one, first.file)


def _is_local(setup: Setup) -> bool:
    """Whether its function hands out neither the optimizer nor an updater that may hold it."""
    file, scope = setup.file, setup.file.scope(setup.call)
    if not isinstance(setup.holder, ast.Name) or setup.holder.id in scope.outer_names:
        return False
    leaving = [node.value for node in file.within(scope.node, ast.Return) if node.value]
    leaving += [it for it in file.within(scope.node, ast.Attribute) if type(it.ctx) is ast.Store]
    values = with_contents(union(map(file.values, leaving)), file.project)
    return not any(it is UNKNOWN or (isinstance(it, Object) and not it.is_a(LINK)) for it in values)


def _are_functions(*pair: Setup) -> bool:
    """Whether each optimizer lives in a function of its own, and neither runs the other."""
    scopes = [each.file.scope(each.call) for each in pair]
    reachable = pair[0].file.facts.reachable([call for scope in scopes for call in scope.calls])
    return all(scope.parent and scope not in reachable for scope in scopes)


def _are_apart(first: Setup, second: Setup) -> bool:
    """Whether the two links were built separately, though perhaps of the same classes."""
    one, other = (constructions(each.link, each.file) for each in (first, second))
    return bool(one and other) and one.isdisjoint(other)


def _programs(setup: Setup) -> set[File]:
    """The setup's own file, and those that import it or call into it."""
    project, file = setup.file.project, setup.file
    found, pending, seen = {file}, [file.scope(setup.call)], set()
    while pending:
        if (scope := pending.pop()) not in seen:
            seen.add(scope)
            for call, home in project.ask(callers)[scope]:
                found.add(home)
                pending.append(home.scope(call))
    if file.scope(setup.call).parent is None:
        found.update(project.ask(importers)[file])
    return found
