"""Rewrite calls that the libraries no longer accept.

Among them are `frame.as_matrix()` and `frame.append(row)`, `axes.hist(normed=True)`, scikit-learn's
old `KFold`, `yaml.load` without a loader, `inspect.getargspec`, `open(.., 'U')` and
`pkg_resources.get_distribution(..).version`.
`imp.load_source` becomes a short function of that name in the file.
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

from ._driver import follow_tables
from ._package_versions import version_lookups
from ._source_loading import define_load_source

rule = Rule(
    before="import yaml\nconfig = yaml.load(text)",
    after="import yaml\nconfig = yaml.load(text, Loader=yaml.Loader)",
    applies=Applies.ALWAYS,
)
follow_tables(rule, "library-calls")
rule.nodes(ast.Module)(define_load_source)


@rule.calls("pkg_resources.get_distribution")
def installed_version(call: Call, file: File) -> Results:
    if call.node in file.ask(version_lookups):
        lookup = call_of(Ref("importlib.metadata.version"), *call.node.args)
        edit = Replace(file.parent(call.node), lookup)
        yield Fix(call.node, "`pkg_resources` was removed from setuptools", edit)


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
