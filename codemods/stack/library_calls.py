"""Rewrite calls that the standard library and PyYAML no longer accept.

These are `imp.load_source`, `cgi.escape`, `inspect.getargspec`, `open(.., 'U')`, `random.sample` of
a set, `yaml.load` without a loader, and `pkg_resources.get_distribution(..).version`.
"""

import ast

from chainercompat.migration.queries.definitions import origins
from chainercompat.migration.queries.guards import is_guarded
from chainercompat.migration.queries.randomness import seeds_random
from chainercompat.migration.queries.syntax import argument, called_name
from chainercompat.migration.rules import (
    Applies,
    Call,
    Code,
    File,
    Fix,
    Quoted,
    Ref,
    Rename,
    Replace,
    Results,
    Rule,
    call_of,
)

from ._package_versions import version_lookups

rule = Rule(
    before="import yaml\nconfig = yaml.load(text)",
    after="import yaml\nconfig = yaml.load(text, Loader=yaml.Loader)",
    applies=Applies.ALWAYS,
)


@rule.calls("imp.load_source")
def load_source(call: Call, file: File) -> Results:
    if len(call.node.args) >= 2 and not is_guarded(call.node, file):
        loader = call_of(Ref("importlib.machinery.SourceFileLoader"), *call.node.args[:2])
        edit = Replace(call.node, Code("{}.load_module()", loader))
        yield Fix(call.node, "`imp` was removed in Python 3.12", edit)


@rule.calls("pkg_resources.get_distribution")
def installed_version(call: Call, file: File) -> Results:
    if call.node in file.ask(version_lookups):
        lookup = call_of(Ref("importlib.metadata.version"), *call.node.args)
        edit = Replace(file.parent(call.node), lookup)
        yield Fix(call.node, "`pkg_resources` was removed from setuptools", edit)


@rule.calls("cgi.escape")
def escape(call: Call, file: File) -> Results:
    quote = [] if argument(call.node, 1, "quote") else [call.set("quote", "False")]
    edit = Replace(call.node.func, Ref("html.escape"))
    yield Fix(call.node, "`cgi.escape` is now `html.escape`", edit, *quote)


@rule.calls("inspect.getargspec")
def argument_specification(call: Call, file: File) -> Results:
    if is_guarded(call.node, file):
        return
    message = "`getargspec` is now `getfullargspec`"
    edits = [Replace(call.node.func, Ref("inspect.getfullargspec"))]
    parent = file.parent(call.node)
    if isinstance(parent, ast.Assign) and isinstance(parent.targets[0], (ast.Tuple, ast.List)):
        edits.append(Replace(call.node, Code("{}[:4]", call.node)))
    renames = [
        Rename(node, "varkw")
        for node in file.attributes("keywords")
        if (call.node, file) in origins(node.value, file)
    ]
    yield Fix(call.node, message, *edits, *renames)


@rule.calls("builtins.open", "io.open", "codecs.open")
def universal_newlines(call: Call, file: File) -> Results:
    mode = argument(call.node, 1, "mode")
    if isinstance(mode, ast.Constant) and isinstance(mode.value, str) and "U" in mode.value:
        edit = Replace(mode, Quoted("rb" if "b" in mode.value else "r"))
        yield Fix(mode, "mode `U` was removed in Python 3.11", edit)


@rule.calls("random.sample")
def sampled_set(call: Call, file: File) -> Results:
    if file.is_python2 and not file.plain and file.project.ask(seeds_random):
        return  # `py2.random.sample` takes a set, and draws otherwise than for a list.
    for population in call.node.args[:1]:
        is_view = called_name(population) in ("keys", "items")
        # Python 2's `keys()` made a list, and its own rules keep it so.
        if file.is_a(population, "builtins.set") or (is_view and not file.is_python2):
            edit = Replace(population, call_of(Ref("builtins.list"), population))
            yield Fix(population, "`random.sample` needs a sequence since Python 3.11", edit)


@rule.calls("yaml.load", "yaml.load_all")
def yaml_loader(call: Call, file: File) -> Results:
    if not argument(call.node, 1, "Loader") and not call.is_opaque:
        message = "a loader is now required; this is the old one, so trust the file"
        yield Fix(call.node, message, call.set("Loader", Ref("yaml.Loader")))
