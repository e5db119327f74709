"""Applies the rules' declarative edits with libcst, to the edited statements only."""
