"""The user's folders: where a project begins, which files it has, and copying it."""
