"""The tool behind `migrate`: discover, read, analyse, run rules, edit, write, report."""

import sys

from chainercompat.migration.former_paths import FormerPathFinder

sys.meta_path.insert(0, FormerPathFinder())
