"""`chainercompat migrate`."""

from __future__ import annotations

import argparse
import functools
import gc
import os
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

from chainercompat.cli.terminal import print_styled, with_progress
from chainercompat.errors import ToolError, explain
from chainercompat.migration.model import Tier
from chainercompat.migration.output.machine_report import as_annotations, as_json
from chainercompat.migration.output.patch import patch_lines
from chainercompat.migration.output.results import Mode, RunResult
from chainercompat.migration.output.text_report import describe_error, report_lines
from chainercompat.migration.pipeline import Migration
from chainercompat.migration.project.era import FLAGS
from chainercompat.migration.project.flags import add_settings, given_settings

DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Exit status: 0 if nothing is left to do, 1 if a place must be mended by hand "
        "or --check found a change, 2 after an error."
    )
    parser.add_argument("paths", nargs="+", metavar="PATH", help="files or folders to migrate")
    parser.add_argument(
        "--format", choices=["text", "json", "github"], default="text", help="the report's format"
    )

    add = parser.add_argument_group("instead of rewriting in place").add_argument
    add("--diff", action="store_true", help="print a patch; the report goes to stderr")
    add("--check", action="store_true", help="exit with 1 if anything would change")
    add("--out", type=Path, metavar="DIR", help="write a migrated copy into a new folder")
    add("--undo", action="store_true", help="put the originals back")

    add_settings(parser)


def run(options: argparse.Namespace) -> int:
    if sum(map(bool, (options.diff or options.check, options.out, options.undo))) > 1:
        raise ToolError("--out and --undo go neither with each other nor with --diff or --check")
    # Every syntax tree lives to the end, so collecting, now or at exit, would only cost time.
    gc.disable()
    try:
        results = _migrate(options)
    except OSError as error:
        advice = "No file is half written: cure that, and run again"
        raise ToolError(f"{explain(error)}. {advice}") from error
    finally:
        gc.freeze()
        gc.enable()
    try:
        _report(results, options)
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if results.failed:
        return 2
    return 1 if results.findings(Tier.MANUAL) or (options.check and results.changed) else 0


def _migrate(options: argparse.Namespace) -> RunResult:
    progress = functools.partial(with_progress, description="Migrating")
    migration = Migration(options.paths, given_settings(vars(options)), progress)
    if options.undo:
        return migration.undo()
    if options.out:
        return migration.write_copy(options.out)
    return migration.preview() if options.diff or options.check else migration.write()


def _report(results: RunResult, options: argparse.Namespace) -> None:
    if options.diff:
        _print_patch(results)
    errors = ([("error: ", "bold red"), (describe_error(file), "")] for file in results.failed)
    print_styled(errors, sys.stderr)
    stream = sys.stderr if options.diff else sys.stdout
    if options.format == "json":
        print(as_json(results), file=stream)
    elif options.format == "github":
        print_styled(([(line, "")] for line in as_annotations(results)), stream)
    else:
        print_styled(report_lines(results, _next_step(results, options)), stream)
    sys.stdout.flush()


def _print_patch(results: RunResult) -> None:
    if sys.stdout.isatty():
        text = b"".join(patch_lines(results)).decode(errors="replace").expandtabs()
        lines = ([(line, DIFF_STYLES.get(line[:1], ""))] for line in text.splitlines())
        print_styled(lines, sys.stdout)
    else:
        sys.stdout.buffer.writelines(patch_lines(results))
    sys.stdout.flush()


def _next_step(results: RunResult, options: argparse.Namespace) -> str | None:
    if results.mode is Mode.UNDO:
        return None
    paths = [str(options.out)] if options.out else options.paths
    again = shlex.join(["chainercompat", "migrate", *paths, *_settings_as_typed(options)])
    if results.failed:
        return f"mend the errors, then run: {again}"
    if results.mode is Mode.PREVIEW and results.changed:
        return again
    manual_rules = {finding.rule for _, finding in results.findings(Tier.MANUAL)}
    if manual_rules == {"era-guess"} and (flags := _guesses_as_flags(results)):
        return f"if what was detected is right, run: {again} {shlex.join(flags)}"
    if manual_rules:
        return f"mend the places above, then run: {again} --check"
    if not results.changed:
        return None
    folder = paths[0] if os.path.isdir(paths[0]) else os.path.dirname(paths[0]) or "."
    likely = (sorted(Path(folder).glob(glob)) for glob in ("train.py", "train*.py", "main.py"))
    script = next((found[0].name for found in likely if found), "YOUR_SCRIPT.py")
    return shlex.join(["chainercompat", "verify", folder, "--", "python", script])


def _guesses_as_flags(results: RunResult) -> list[str]:
    """Empty where files differ in a guessed version, since a flag would date them all alike."""
    flags = []
    for subject, flag in FLAGS.items():
        detected = [file.era.by_subject[subject] for file in results.files if file.era]
        if any(each.is_guess for each in detected):
            version, *others = {each.version for each in detected}
            if others:
                return []
            flags.append(f"{flag}={version}")
    return flags


def _settings_as_typed(options: argparse.Namespace) -> Iterator[str]:
    for key, value in given_settings(vars(options)).items():
        for each in value if isinstance(value, list) else [value]:
            yield f"--{key}" if each is True else f"--{key}={each}"
