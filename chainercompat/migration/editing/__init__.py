"""Turns the rules' declarative edits into source. Text outside an edit is never regenerated."""
