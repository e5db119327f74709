"""Make Chainer v1 projects run today and print the same numbers."""

__version__ = "0.1.0"
