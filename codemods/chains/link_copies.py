"""Copy between links what v1 copied, and share no more than it did.

`copyparams` also copies BatchNormalization's statistics from Chainer 5, and draws random numbers to
fill a lazy parameter. `addgrads` gives a cleared gradient the source's own array. After `copy()`,
assigning to a parameter's `data` changes both links.
"""

from __future__ import annotations

import ast

from chainercompat.migration.analysis.kinds import PARAMETER
from chainercompat.migration.analysis.models.links import LINK
from chainercompat.migration.analysis.values import UNKNOWN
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
from chainercompat.migration.rules.nodes import all_arguments

from .._shared.links import family, has_lazy_links, link_method_call

rule = Rule(
    before="""
        online, target = L.BatchNormalization(3), L.BatchNormalization(3)
        target.copyparams(online)
    """,
    after="""
        online, target = L.BatchNormalization(3), L.BatchNormalization(3)
        target.copyparams(online, copy_persistent=False)
    """,
)

_WITH_STATISTICS = ("BatchNormalization", "InceptionBN", "ResNet", "Caffe")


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
    if file.project.ask(has_lazy_links):
        faithful = call_of(shim("copyparams"), method.value, source)
        yield Fix(
            call, "filling a lazy parameter now draws random numbers", Replace(call, faithful)
        )
        if not file.plain:
            return
    if file.target >= 5 and _may_have_persistents(method.value, file):
        edit = Call(call, "chainer.Link.copyparams", True, file).set("copy_persistent", "False")
        yield Fix(call, "`copyparams` now copies persistent values too", edit)


def _may_have_persistents(link: ast.expr, file: File) -> bool:
    is_unknown = UNKNOWN in family(file.values(link), file.project)
    return is_unknown or file.project.ask(_has_persistents)


def _has_persistents(project: Files) -> bool:
    built = project.calls("chainer.links.*", "chainercompat.v1.*")
    has_statistics = any(word in call.name for call in built for word in _WITH_STATISTICS)
    return has_statistics or project.has_attribute("add_persistent")


@rule.attributes("addgrads")
def check_addgrads(method: ast.Attribute, file: File) -> Results:
    source, project = _source(method, file), file.project
    clears = project.has_attribute("cleargrads", "cleargrad")
    if source and clears and project.has_attribute("zerograds", "zerograd", "zero_grads"):
        call = file.parent(method)
        faithful = call_of(shim("addgrads"), method.value, source)
        message = "a cleared gradient now takes the source's array, which `zerograds` then wipes"
        yield Fix(call, message, Replace(call, faithful))


@rule.attributes("copy")
def check_copy(method: ast.Attribute, file: File) -> Results:
    call = link_method_call(method, file)
    is_link = any(value.is_a(LINK) for value in file.values(method.value))
    if call and not call.args and is_link and file.project.ask(_rebinds_arrays):
        faithful = call_of(shim("copy_link"), method.value)
        message = "assigning to the `data` of a copy's parameter now changes the original too"
        yield Fix(call, message, Replace(call, faithful))


def _rebinds_arrays(project: Files) -> bool:
    return any(
        isinstance(node.ctx, ast.Store)
        and not isinstance(file.parent(node), ast.AugAssign)
        and not file.values(node.value).isdisjoint({PARAMETER, UNKNOWN})
        for file in project
        for node in file.attributes("data", "array")
    )
