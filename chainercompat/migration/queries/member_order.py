"""The order in which links registered their members, and the places where a program sees it."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from chainercompat.migration.inference.definitions import Instance
from chainercompat.migration.inference.models.links import CHAIN_LIST
from chainercompat.migration.inference.values import NOTHING, UNKNOWN, Values, union
from chainercompat.migration.queries.functions import looked_up_calls
from chainercompat.migration.queries.links import family, has_lazy_links, link_method_call
from chainercompat.migration.queries.members import NAME_LISTS, SET_METHODS, is_name_set
from chainercompat.migration.queries.objects import may_share, stock_class
from chainercompat.migration.queries.order import order_matters
from chainercompat.migration.queries.surroundings import is_call_of, loop_over, member_taken
from chainercompat.migration.rules.files import File, Files
from chainercompat.python2_hashing import ordered

WALKS = ("params", "namedparams", "links", "namedlinks", "children")

_SHIMS = [f"chainercompat.v1.{name}" for name in (*WALKS, *NAME_LISTS.values())]
_IN_THE_SAME_ORDER = ("builtins.list", "builtins.iter", "builtins.enumerate", "builtins.zip")
_ARRAY_LISTS = ("parameters", "gradients")
_SORTED_ALREADY = {f"chainer.links.{name}" for name in ("Linear", "Convolution2D", "EmbedID")}


def walk_needs_order(method: ast.Attribute, file: File) -> bool:
    """Of `link.params` and the like."""
    call = link_method_call(method, file)
    return bool(call and not _keeps_order(method, file) and order_matters(call, file))


def _keeps_order(method: ast.Attribute, file: File) -> bool:
    if method.attr == "children" and file.is_a(method.value, CHAIN_LIST):
        return True
    return file.target >= 5 and all(
        stock_class(link) in (CHAIN_LIST, *_SORTED_ALREADY)
        and not isinstance(link, Instance)
        and not file.project.ask(has_lazy_links)
        for link in family(file.values(method.value), file.project)
    )


def names_need_order(names: ast.Attribute, file: File) -> bool:
    is_edited = member_taken(names, file) in SET_METHODS
    is_read = isinstance(names.ctx, ast.Load) and not is_edited
    return is_read and is_name_set(names, file) and order_matters(names, file)


def ordered_links(project: Files) -> Values:
    """The links whose order reaches the program's results. UNKNOWN stands for all."""
    noise = ("chainer.optimizer.GradientNoise", "chainercompat.v1.GradientNoise")
    may_add_noise = project.has_attribute("add_hook") and project.ask(looked_up_calls)
    if project.calls(*noise) or may_add_noise or project.has_attribute("accumulate_grads"):
        return UNKNOWN.alone
    return family(union([_ordered_in(file) for file in project]), project)


def _ordered_in(file: File) -> Values:
    receivers = [each.value for each in file.attributes(*WALKS) if walk_needs_order(each, file)]
    receivers += [
        each.value for each in file.attributes(*NAME_LISTS) if names_need_order(each, file)
    ]
    receivers += [call.node.args[0] for call in file.calls(*_SHIMS) if call.node.args]
    found = NOTHING.union(*map(file.values, receivers))
    for each in file.attributes(*_ARRAY_LISTS, "copy_parameters_from"):
        if order_matters(each, file):
            found |= {link for link in file.values(each.value) if link.is_a("chainer.FunctionSet")}
    return found


def keyword_order(names: Sequence[str], *, bound: bool, forwards: int = 0) -> list[str]:
    """The order in which a `**kwargs` dict yields its keys on 64-bit CPython 2.7.

    Strings hash the same in every run there, so the order follows from the names and from the dicts
    that they pass through on the way. `bound` is for `super().__init__(..)`; a class or an unbound
    method is called through one more dict, filled backwards. `forwards` counts the constructors
    that pass `**kwargs` on.
    """
    order = ordered(names if bound else ordered(reversed(names)))
    for _ in range(forwards):
        order = ordered(order)
    return list(order)


def registers_in_order(sequence: ast.expr, file: File) -> bool:
    """Whether a loop over it adds members to a link whose order reaches the results."""
    while is_call_of(file.parent(sequence), file, *_IN_THE_SAME_ORDER):
        sequence = file.parent(sequence)
    loop = loop_over(sequence, file)
    block = file.parent(loop) if isinstance(loop, ast.comprehension) else loop
    links = [
        file.values(method.value)
        for method in file.attributes("add_link", "add_param")
        if block and file.contains(block, method)
    ]
    return any(
        any(link.is_a(CHAIN_LIST) for link in values)
        or may_share(values - UNKNOWN.alone, file.project.ask(ordered_links))
        for values in links
    )
