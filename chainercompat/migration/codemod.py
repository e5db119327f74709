"""Lets `python -m libcst.tool codemod` run the rules, with the facts of each file's project."""

from __future__ import annotations

import argparse
import functools
from pathlib import Path
from typing import Any

import libcst
from libcst.codemod import CodemodCommand, CodemodContext, SkipFile

from chainercompat.migration.model import Options, Tier
from chainercompat.migration.output.record import Record
from chainercompat.migration.project.flags import add_settings, given_settings
from chainercompat.migration.project.loading import Project
from chainercompat.migration.project.roots import find_root
from chainercompat.migration.project.selection import is_excluded
from chainercompat.migration.project.settings import load_settings


class Migrate(CodemodCommand):
    DESCRIPTION = "Rewrite old Chainer code so that it runs today and prints the same numbers."

    def __init__(self, context: CodemodContext, **arguments: Any) -> None:
        super().__init__(context)
        self._flags = given_settings(arguments)

    @staticmethod
    def add_args(arg_parser: argparse.ArgumentParser) -> None:
        add_settings(arg_parser)

    def transform_module_impl(self, tree: libcst.Module) -> libcst.Module:
        if self.context.filename is None:
            raise SkipFile("the rules need the file's project, so they cannot read stdin")
        path = Path(self.context.filename).resolve()
        root = find_root(path)
        settings = load_settings(root, self._flags)
        project = _project(root, settings.options)
        if path not in project.survey.files or is_excluded(path, root, settings.exclude):
            raise SkipFile("excluded from the project")
        outcome = project.migrate(path)
        for finding in outcome.findings:
            if finding.tier is Tier.MANUAL:
                self.warn(f"line {finding.location.line}: {finding.rule}: {finding.message}")
        if outcome.renamed:
            self.warn(f"rename this file to {outcome.renamed.name}")
        if outcome.data == project.documents[path].data:
            return tree
        # libcst writes file by file, and the first write may erase the project's evidence.
        Record(root).add(project.engine.eras, migrated=[path])
        return libcst.parse_module(outcome.data)


@functools.cache
def _project(root: Path, options: Options) -> Project:
    return Project(root, options)
