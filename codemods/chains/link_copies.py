"""Copy between links what v1 copied, and share no more than it did.

`copyparams` also copies BatchNormalization's statistics from Chainer 5, and draws random numbers to
fill a lazy parameter. `addgrads` fills one too. It and `addgrad` make a new array for the sum,
give a cleared gradient the source's own, and refuse another float type. After `copy()`, assigning
to a parameter's `data` changes both links.
"""

from __future__ import annotations

import ast

from chainercompat.migration.inference.kinds import PARAMETER
from chainercompat.migration.inference.models.links import LINK
from chainercompat.migration.inference.values import UNKNOWN
from chainercompat.migration.queries.links import family, has_lazy_links, link_method_call
from chainercompat.migration.queries.syntax import all_arguments, last_name, literal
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
)

_WITH_STATISTICS = ("BatchNormalization", "InceptionBN", "ResNet", "Caffe")
_HOLDERS = (ast.Assign, ast.List, ast.ListComp, ast.Dict, ast.DictComp)
_MAKING_PARAMETERS = (
    "chainer.Link.add_param",
    "chainer.initializers.*",
    "chainer.links.*",
    "chainercompat.v1.*",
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
    source = _source(method, file)
    change = source and file.project.ask(_change_to_addgrad)
    if source and not change and file.project.ask(has_lazy_links):
        change = "`addgrads` now fills a lazy parameter, which v1 passed over"
    if source and change:
        call = file.parent(method)
        yield Fix(call, change, Replace(call, call_of(shim("addgrads"), method.value, source)))


@rule.attributes("addgrad")
def check_addgrad(method: ast.Attribute, file: File) -> Results:
    call = file.parent(method)
    given = all_arguments(call) if file.is_called(method) else []
    is_stock = file.may_be_variable(method.value) and not file.is_imported(method)
    if len(given) == 1 and is_stock and (change := file.project.ask(_change_to_addgrad)):
        yield Fix(call, change, Replace(call, call_of(shim("addgrad"), method.value, *given)))


def _change_to_addgrad(project: Files) -> str | None:
    clears = project.has_attribute("cleargrads", "cleargrad")
    if clears and project.has_attribute("zerograds", "zerograd", "zero_grads"):
        return "a cleared gradient now takes the source's array, which `zerograds` then wipes"
    if _may_mix_float_types(project):
        return "a gradient of another float type is now refused"
    if any(isinstance(file.parent(node), _HOLDERS) for file, node in project.attributes("grad")):
        return "the sum is now a new array, so a saved reference to `.grad` stays as it was"
    return None


def _may_mix_float_types(project: Files) -> bool:
    """Whether a parameter is made with, or given, a type that is not spelled as float32."""
    if project.has_attribute("float16"):
        return True
    types = [call.get("dtype") for call in project.calls(*_MAKING_PARAMETERS)]
    for call in project.calls("chainer.Link"):
        pairs = (getattr(keyword.value, "elts", ()) for keyword in call.node.keywords)
        types += [pair[1] for pair in pairs if pair and isinstance(pair[0], ast.Tuple)]
    for file, node in project.attributes("astype"):
        statement = file.statement(node)
        targets = statement.targets if isinstance(statement, ast.Assign) else ()
        if file.is_called(node) and any(last_name(it) in ("data", "array") for it in targets):
            types += file.parent(node).args[:1]
    return any(it and (literal(it) or last_name(it)) not in ("f", "float32") for it in types)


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
