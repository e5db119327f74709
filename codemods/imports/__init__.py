"""Modules and names that Chainer moved or removed."""
