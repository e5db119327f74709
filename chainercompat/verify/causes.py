"""Names the change that most likely explains a difference, among those that reach the original."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import NamedTuple

from chainercompat.migration import sources
from chainercompat.migration.engine.analysed_project import Engine
from chainercompat.migration.engine.registry import rules
from chainercompat.migration.model import Finding, Options, Tier
from chainercompat.migration.project.era import Era
from chainercompat.migration.rules.symptoms import Symptom
from chainercompat.verify.events import Recording, Site
from chainercompat.verify.locating import Onset
from chainercompat.verify.sides import Sides

_OTHER_DRAWS = "the link draws other random numbers, or is given another initializer"
_OTHER_PIXELS = (
    "the two Pillows read a JPEG in colour as other pixels, since 9.0 went from libjpeg to "
    "libjpeg-turbo; no edit undoes that, so verify on PNG files, whose names may stay as they are"
)
_MOST_CAUSES = 2


class Cause(NamedTuple):
    text: str
    site: Site | None = None  # The line at fault, if that is not where the difference shows.


def agreed_once(era: Era) -> str:
    cause = "the two agreed under another `PYTHONHASHSEED`, so a set may decide an order"
    lists = ": `_children` and `_params` were lists in Chainer 1"
    return cause + lists * (era.chainer.version == 1)


def other_input(onset: Onset, ours: Recording, theirs: Recording) -> str:
    """A cause that lies in how the data is read, whatever the code is."""
    decoders = {ours.jpeg_decoder, theirs.jpeg_decoder} - {""}
    return _OTHER_PIXELS if len(decoders) > 1 and onset.what != "initial" else ""


def findings_of_original(
    sides: Sides, era: Era, used: Collection[str]
) -> dict[Site, list[Finding]]:
    """In the `used` files, by every rule: one that the settings leave out is a likely cause."""
    project, folder = sides.project, sides.original.folder
    documents = dict(project.documents)
    for name, data in sides.original.replaced.items():
        documents.pop(path := sides.original.path_of(name), None)
        if data is not None:
            with suppress(sources.SourceError):
                documents[path] = sources.load(path, data)
    options = Options(from_chainer=era.chainer.version, from_python=era.python.version)
    engine = Engine(list(documents.values()), project.root, options, project.engine.eras)
    found = defaultdict(list)
    for path, document in documents.items():
        if path.is_relative_to(folder) and str(path.relative_to(folder)) in used:
            with suppress(sources.SourceError):
                for finding in engine.migrate(document).findings:
                    site = Site(str(path.relative_to(folder)), finding.location.line)
                    found[site].append(finding)
    return dict(found)


def without_mended(
    findings: Mapping[Site, Sequence[Finding]], sides: Sides, statement: Collection[Site]
) -> dict[Site, Sequence[Finding]]:
    """What the migration has dealt with is no suspect, except in the statement at the onset."""
    options = sides.project.options
    if sides.is_port or options.plain:
        return dict(findings)
    undone = {file: _rules_still_due(sides, file) for file in {site.file for site in findings}}

    def is_mended(finding: Finding, site: Site) -> bool:
        is_edited = finding.tier is not Tier.MANUAL and options.enables(finding.rule)
        return is_edited and site not in statement and finding.rule not in undone[site.file]

    return {
        site: [each for each in found if not is_mended(each, site)]
        for site, found in findings.items()
    }


def _rules_still_due(sides: Sides, file: str) -> set[str]:
    """An earlier run may have left some out, and the owner may have taken an edit back."""
    path = sides.original.path_of(file)
    if sides.was_migrated and path in sides.project.documents:
        with suppress(sources.SourceError):
            return {finding.rule for finding in sides.project.migrate(path).findings}
    return set()


def likely_cause(
    onset: Onset,
    statement: Collection[Site],
    findings: Mapping[Site, Sequence[Finding]],
    chainer: int,
) -> Cause:
    """`statement` holds the lines of the original's statement at the onset."""
    if onset.what == "unregistered":
        return Cause(
            f"`{onset.name}` is assigned outside `init_scope()`, so it is not trained or saved"
        )
    factor = _scale_factor(onset)
    kind = "scale" if factor else "parameters" if _has_other_parameters(onset) else onset.what
    suspects = _suspects(onset, kind, statement, findings, chainer)
    text = "; or ".join(symptom.cause for symptom in suspects)
    if factor:
        fact = f"the weights are {factor:.4g} times the original's"
        return Cause(f"{fact}; {text}" if text else fact)
    if not suspects:
        return Cause(_OTHER_DRAWS if kind == "initial" else _said_at(statement, findings))
    sites = {site for each in suspects.values() for site in each}
    is_elsewhere = len(sites) == 1 and all(each.arises_at_finding for each in suspects)
    return Cause(text, sites.pop() if is_elsewhere else None)


def _suspects(
    onset: Onset,
    kind: str,
    statement: Collection[Site],
    findings: Mapping[Site, Sequence[Finding]],
    chainer: int,
) -> dict[Symptom, set[Site]]:
    """The symptoms that fit best, each with the places where its rule has a finding."""
    fitting: dict[Symptom, set[Site]] = defaultdict(set)
    for site, found in findings.items():
        for finding in found:
            rule = rules().get(finding.rule)
            for symptom in rule.symptoms_after(chainer) if rule else ():
                if symptom.kind == kind and _fits(symptom, onset):
                    fitting[symptom].add(site)

    def rank(symptom: Symptom) -> tuple[bool, bool]:
        return bool(symptom.within), not fitting[symptom].isdisjoint(statement)

    best = max(map(rank, fitting), default=None)
    chosen = [symptom for symptom in fitting if rank(symptom) == best]
    return {symptom: fitting[symptom] for symptom in chosen[:_MOST_CAUSES]}


def _fits(symptom: Symptom, onset: Onset) -> bool:
    names = (onset.name, onset.link_type)
    is_within = any(fnmatchcase(name, glob) for name in names for glob in symptom.within)
    return (is_within or not symptom.within) and symptom.training in (None, onset.training)


def _said_at(statement: Collection[Site], findings: Mapping[Site, Sequence[Finding]]) -> str:
    found = (finding for site in statement for finding in findings.get(site, ()))
    risky = (each for each in found if each.rule not in rules() or not rules()[each.rule].cosmetic)
    return next((f"{finding.rule}: {finding.message}" for finding in risky), "")


def _has_other_parameters(onset: Onset) -> bool:
    ours, theirs = onset.arrays
    return onset.what == "initial" and not (ours and theirs and ours.shape == theirs.shape)


def _scale_factor(onset: Onset) -> float | None:
    """What the original's initial value must be multiplied by to give the port's."""
    ours, theirs = onset.arrays
    if onset.what != "initial" or not (ours and theirs and ours.norm) or ours.shape != theirs.shape:
        return None
    factor = theirs.norm / ours.norm
    scaled = [value * factor for value in ours.sketch]
    return factor if math.dist(scaled, theirs.sketch) < 1e-3 * theirs.norm else None
