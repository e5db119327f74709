"""Executes old code as it is, by migrating it in memory as it is imported.

Only `compiling` imports the migration, and it runs in a process of its own when the cache is stale.
"""

# How the settings reach the program's process, and every Python that it starts.
CACHE_VARIABLE = "CHAINERCOMPAT_RUN_CACHE"
CPU_VARIABLE = "CHAINERCOMPAT_RUN_CPU"
EXPORT_VARIABLE = "CHAINERCOMPAT_RUN_EXPORT"
PREFIX_VARIABLE = "CHAINERCOMPAT_RUN_PREFIX"
