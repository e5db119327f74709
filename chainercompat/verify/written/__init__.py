"""Compares the files that the two sides wrote."""
