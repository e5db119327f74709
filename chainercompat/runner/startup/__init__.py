"""This folder goes on PYTHONPATH, for its `sitecustomize`."""
