"""Optimizers and their hooks."""
