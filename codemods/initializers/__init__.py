"""Initializers that now draw other weights, and the helpers that were removed."""
