"""Changing files safely, and what `.chainercompat/` remembers about it."""
