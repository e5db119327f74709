"""Copy between links what v1 copied, and share no more than it did.

`copyparams` also copies BatchNormalization's statistics from Chainer 5, and draws random numbers to
fill a lazy parameter. `addgrads` fills one too. It and `addgrad` make a new array for the sum,
give a cleared gradient the source's own, and refuse another float type. After `copy()`, assigning
to a parameter's `data` changes both links.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.models.links import LINK
from chainercompat.migration.queries.gradients import refers_to_gradient_arrays, zeroes_gradients
from chainercompat.migration.queries.link_state import (
    may_have_persistents,
    may_mix_float_types,
    rebinds_arrays,
)
from chainercompat.migration.queries.links import has_lazy_links, link_method_call
from chainercompat.migration.queries.objects import holds_a
from chainercompat.migration.queries.syntax import all_arguments
from chainercompat.migration.rules import (
    Call,
    File,
    Files,
    Fix,
    Replace,
    Results,
    Rule,
    call_of,
    shim,
)

rule = Rule(
    before="""
        online, target = L.BatchNormalization(3), L.BatchNormalization(3)
        target.copyparams(online)
    """,
    after="""
        online, target = L.BatchNormalization(3), L.BatchNormalization(3)
        target.copyparams(online, copy_persistent=False)
    """,
    changed_in=[2, 5],
)


def _source(method: ast.Attribute, file: File) -> ast.expr | None:
    """The one argument of a link's method."""
    call = link_method_call(method, file)
    given = all_arguments(call) if call else []
    return given[0] if len(given) == 1 else None


@rule.attributes("copyparams")
def check_copyparams(method: ast.Attribute, file: File) -> Results:
    call, source = file.parent(method), _source(method, file)
    if source is None:
        return
    if file.crosses(2) and file.project.ask(has_lazy_links):
        faithful = call_of(shim("copyparams"), method.value, source)
        yield Fix(
            call, "filling a lazy parameter now draws random numbers", Replace(call, faithful)
        )
        if not file.plain:
            return
    if file.crosses(5) and may_have_persistents(method.value, file):
        edit = Call(call, "chainer.Link.copyparams", True, file).set("copy_persistent", "False")
        yield Fix(call, "`copyparams` now copies persistent values too", edit)


@rule.only(2)
@rule.attributes("addgrads")
def check_addgrads(method: ast.Attribute, file: File) -> Results:
    source = _source(method, file)
    change = source and file.project.ask(_change_to_addgrad)
    if source and not change and file.project.ask(has_lazy_links):
        change = "`addgrads` now fills a lazy parameter, which v1 passed over"
    if source and change:
        call = file.parent(method)
        yield Fix(call, change, Replace(call, call_of(shim("addgrads"), method.value, source)))


@rule.only(2)
@rule.attributes("addgrad")
def check_addgrad(method: ast.Attribute, file: File) -> Results:
    call = file.parent(method)
    given = all_arguments(call) if file.is_called(method) else []
    is_stock = file.may_be_variable(method.value) and not file.is_imported(method)
    if len(given) == 1 and is_stock and (change := file.project.ask(_change_to_addgrad)):
        yield Fix(call, change, Replace(call, call_of(shim("addgrad"), method.value, *given)))


def _change_to_addgrad(project: Files) -> str | None:
    if project.has_attribute("cleargrads", "cleargrad") and zeroes_gradients(project):
        return "a cleared gradient now takes the source's array, which `zerograds` then wipes"
    if may_mix_float_types(project):
        return "a gradient of another float type is now refused"
    if refers_to_gradient_arrays(project):
        return "the sum is now a new array, so a saved reference to `.grad` stays as it was"
    return None


@rule.only(2)
@rule.attributes("copy")
def check_copy(method: ast.Attribute, file: File) -> Results:
    call = link_method_call(method, file)
    is_link = holds_a(method.value, file, LINK)
    if call and not call.args and is_link and file.project.ask(rebinds_arrays):
        faithful = call_of(shim("copy_link"), method.value)
        message = "assigning to the `data` of a copy's parameter now changes the original too"
        yield Fix(call, message, Replace(call, faithful))
