"""Installs packages beside Chainer, so that one that fails does not cost the others."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field

from packaging.requirements import Requirement

from chainercompat.environments import addons, releases
from chainercompat.environments.dependencies import package_names
from chainercompat.environments.installing import install
from chainercompat.environments.inventory import installed_versions, main_modules
from chainercompat.environments.lookups import look_up
from chainercompat.environments.processes import InstallerError
from chainercompat.environments.stale_cython import install_with_fresh_c
from chainercompat.environments.wishes import FLOORS, Wish


@dataclass
class Grant:
    remarks: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def grant(wishes: list[Wish], release: str) -> Grant:
    granter = _Granter(release)
    try:
        granter.grant(wishes)
    except InstallerError as error:
        granter.result.errors.append(str(error))
    if wishes:
        addons.compile_installed()
    return granter.result


class _Granter:
    def __init__(self, release: str) -> None:
        self.result = Grant()
        self._release = release
        self._preparer = addons.Preparer(
            release, migrated=release == releases.LATEST, is_for_here=True
        )
        self._granted: list[Wish] = []

    def grant(self, wishes: list[Wish]) -> None:
        if not wishes:
            return
        if self._attempt(wishes):
            for wish in wishes:
                self._grant_alone(wish)
        pinned = [
            wish
            for wish in self._granted
            if wish.pin and _may_come_from_the_index(wish.pin, wish.package)
        ]
        # Another library may import what the project only declares.
        modules = {wish.package: wish.modules or main_modules(wish.package) for wish in pinned}
        broken = look_up(module for each in modules.values() for module in each)
        for wish in pinned:
            if errors := [broken[it].error for it in modules[wish.package] if it in broken]:
                self._granted.remove(wish)
                cause = errors[0] or "it lacks the module that the project imports"
                self.result.remarks.append(wish.set_pin_aside(f"it cannot be imported ({cause})"))
                if add_on := addons.ADD_ONS.get(wish.package):
                    wish.requirement = f"{wish.package}=={add_on.last}"
                self._grant_alone(wish, is_upgrade=not add_on)

    def _grant_alone(self, wish: Wish, *, is_upgrade: bool = False) -> None:
        may_unpin = wish.pin and _may_come_from_the_index(wish.pin, wish.package)
        error = self._attempt([wish], is_upgrade=is_upgrade, is_last=not may_unpin)
        if error and may_unpin:
            pin = Requirement(str(wish.pin))
            remark = wish.set_pin_aside("it cannot be installed on this Python, beside the rest")
            error = self._attempt([wish], is_last=True)
            if not error and not _is_met(pin):  # The pinned release may have been built anew.
                self.result.remarks.append(remark)
        if error and wish.is_optional:
            self.result.remarks.append(f"Left out {wish.package}, which is optional: {error.cause}")
        elif error:
            self.result.errors.append(str(error))

    def _attempt(
        self, wishes: list[Wish], *, is_upgrade: bool = False, is_last: bool = False
    ) -> InstallerError | None:
        """Raises an error that no other choice of packages would avoid."""
        together = [*self._granted, *wishes]
        names = ", ".join(wish.package for wish in wishes)
        # An old release of these takes minutes to fail to compile.
        options = [f"--only-binary={it.package}" for it in together if it.pin and _is_compiled(it)]
        options += [f"--upgrade-package={wish.package}" for wish in wishes if is_upgrade]
        lines = [wish.pin or wish.requirement for wish in together]

        def install_beside(wheels: Sequence[str]) -> None:
            install(self._release, [*self._preparer.prepare(lines), *wheels], options, names)

        try:
            if is_last:  # A later release with a wheel is quicker, and so is tried first.
                rebuilt = install_with_fresh_c(install_beside, sys.executable)
                self.result.remarks += [f"Built {it} anew with today's Cython" for it in rebuilt]
            else:
                install_beside(())
        except InstallerError as error:
            if not error.lies_with_a_package:
                raise
            return error
        self._granted = together
        return None


def _may_come_from_the_index(pin: str, package: str) -> bool:
    """Where the project gave an address, the index's package of that name may be a stranger's."""
    return not Requirement(pin).url or bool(package_names.modules_of(package))


def _is_met(pin: Requirement) -> bool:
    version = installed_versions(sys.path).get(pin.name)
    return bool(version and not pin.url and not pin.extras and version in pin.specifier)


def _is_compiled(wish: Wish) -> bool:
    return package_names.usual_variant(wish.package) in FLOORS
