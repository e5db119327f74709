"""The two things that pyproject.toml cannot say.

`codemods/` installs as `chainercompat.codemods`, and a .pth file loads the repairs at start-up.
"""

from pathlib import Path

from setuptools import find_packages, setup
from setuptools.command.build_py import build_py

RULE_PACKAGES = find_packages(include=["codemods", "codemods.*"])
PTH_FILE = "chainercompat.pth"


class BuildWithPthFile(build_py):
    def run(self):
        super().run()
        # An editable wheel ignores the build folder, and takes what is in the install folder.
        install_folder = self.get_finalized_command("install").install_lib
        folder = Path(install_folder if self.editable_mode else self.build_lib)
        folder.mkdir(parents=True, exist_ok=True)
        self.copy_file(PTH_FILE, str(folder / PTH_FILE))

    def get_source_files(self):
        return [*super().get_source_files(), PTH_FILE]


setup(
    packages=[
        *find_packages(include=["chainercompat", "chainercompat.*"]),
        *(f"chainercompat.{name}" for name in RULE_PACKAGES),
    ],
    package_dir={"chainercompat": "chainercompat", "chainercompat.codemods": "codemods"},
    py_modules=["_chainercompat_startup"],
    cmdclass={"build_py": BuildWithPthFile},
)
