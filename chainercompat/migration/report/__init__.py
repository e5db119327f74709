"""The results of a migration, written out for people and for programs."""
