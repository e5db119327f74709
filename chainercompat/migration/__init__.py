"""The tool behind `migrate`: discover, read, analyse, run rules, edit, write, report."""
