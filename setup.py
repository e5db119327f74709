"""Installs `codemods/` as `chainercompat.codemods`, which pyproject.toml cannot discover."""

from setuptools import find_packages, setup

RULE_PACKAGES = find_packages(include=["codemods", "codemods.*"])

setup(
    packages=[
        *find_packages(include=["chainercompat", "chainercompat.*"]),
        *(f"chainercompat.{name}" for name in RULE_PACKAGES),
    ],
    package_dir={"chainercompat": "chainercompat", "chainercompat.codemods": "codemods"},
)
