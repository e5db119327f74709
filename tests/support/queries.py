"""Analyses programs in memory, for tests that ask the queries directly."""

import ast
import textwrap

from chainercompat.migration.inference.facts import Facts
from chainercompat.migration.inference.scopes import ParsedModule
from chainercompat.migration.model import Options
from chainercompat.migration.project.subprojects import Subproject
from chainercompat.migration.rules import File, Files
from support.migration import ROOT


def analysed(source, **beside):
    """The File of main.py. `beside` holds the other modules of its project."""
    texts = {name: textwrap.dedent(text) for name, text in {"main": source, **beside}.items()}
    modules = [ParsedModule(ROOT / f"{name}.py", ast.parse(texts[name]), False) for name in texts]
    project = Files(Facts(modules, ROOT), Options(), [Subproject(ROOT)])
    for module, text in zip(modules, texts.values()):
        project.by_module[module] = File(module, text, project)
    return project.by_module[modules[0]]


def probed(file):
    """The argument of the file's one `probe(..)`."""
    (name,) = file.names("probe")
    return file.parent(name).args[0]
