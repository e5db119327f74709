"""`chainercompat install`"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from chainercompat.cli.doctor import report
from chainercompat.cli.terminal import print_styled, show_progress
from chainercompat.environments import releases
from chainercompat.environments.dependencies import Dependencies, find_dependencies
from chainercompat.environments.granting import grant
from chainercompat.environments.health import Check, examine
from chainercompat.environments.installing import changes_since, install, install_wheel, left_unmet
from chainercompat.environments.inventory import installed_versions
from chainercompat.environments.project_health import examine_libraries, examine_names
from chainercompat.environments.project_link import link_to
from chainercompat.environments.wishes import named_wish, project_wishes
from chainercompat.errors import ToolError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "packages",
        nargs="*",
        metavar="PACKAGE",
        help="more to install, such as chainercv, chainerrl, chainer-chemistry or chainermn",
    )
    parser.add_argument(
        "--project",
        metavar="DIR",
        help="also install the libraries that this project imports or declares",
    )
    parser.add_argument(
        "--chainer",
        default=releases.LATEST,
        metavar="VERSION",
        help="a release, or a major version for its last release (default: %(default)s)",
    )


def run(options: argparse.Namespace) -> int:
    release = releases.resolve(options.chainer)
    wishes = [named_wish(text, release) for text in options.packages]
    project = None if options.project is None else find_dependencies(Path(options.project))
    if project:
        wanted, remarks = project_wishes(project, release)
        wishes += [it for it in wanted if it.package not in {wish.package for wish in wishes}]
        _say(remarks)
    before = installed_versions(sys.path)
    show_progress(f"Installing Chainer {release} into {sys.prefix}")
    install(release)
    if wishes:
        show_progress(f"Installing {', '.join(wish.package for wish in wishes)}")
    granted = grant(wishes, release)
    _say(granted.remarks)
    if project:
        _say(_link(project))
    _say(_describe_changes(before, release))
    checks = _examine_and_cure(release)
    print()
    status = report(checks, _examine_project(project, options.project) if project else ())
    if granted.errors:
        raise ToolError("\n".join(granted.errors))
    return status


def _examine_project(project: Dependencies, spelling: str) -> list[Check]:
    """No installation cures a name that is gone, so here that is only a warning."""
    gone = (check for check in examine_names(project, spelling) if check.cure)
    warnings = [check._replace(cure=None, is_warning=True) for check in gone]
    return [*examine_libraries(project, spelling), *warnings]


def _say(lines: Iterable[str]) -> None:
    print_styled(([(line, "")] for line in lines), sys.stdout)
    sys.stdout.flush()


def _link(project: Dependencies) -> Iterator[str]:
    wheel = link_to(project.root, project.distributions)
    if wheel is None or wheel.name.lower() in ("chainer", "chainercompat"):
        return
    install_wheel(wheel)
    commands = ", ".join([*wheel.commands, *wheel.scripts])
    yield f"Linked {wheel.name} to {project.root}" + (commands and f"; its commands: {commands}")
    if any(each.has_extensions for each in project.distributions):
        yield "    warning: its extensions are not built: run `python setup.py build_ext --inplace`"


def _examine_and_cure(release: str) -> list[Check]:
    checks = examine()
    if any(check.cure and check.cure.startswith("chainercompat install") for check in checks):
        print("It does not work, so Chainer and NumPy are reinstalled")
        numpy = f"numpy=={installed_versions(sys.path)['numpy']}"
        install(release, [numpy], ["--reinstall-package=chainer", "--reinstall-package=numpy"])
        checks = examine()
    return checks


def _describe_changes(before: dict[str, str], release: str) -> Iterator[str]:
    if before.get("chainer") == release:
        yield f"Chainer {release} is already installed"
    for change in changes_since(before):
        versions = f"{change.package} {change.old} -> {change.new}"
        if change.old is None:
            yield f"Installed {change.package} {change.new}"
        elif not change.is_downgrade:
            yield f"Upgraded {versions}"
        elif change.package in releases.ceilings(release, sys.version_info[:2]):
            yield f"Downgraded {versions}, as Chainer {release} needs"
        else:
            yield f"Downgraded {versions}, as asked"
        yield from (f"    warning: {need}" for need in left_unmet(change))
