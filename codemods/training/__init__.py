"""Iterators, updaters, the trainer and its extensions."""
