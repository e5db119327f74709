"""The migration rules, one a file. Installed as `chainercompat.codemods` and found by scanning."""
