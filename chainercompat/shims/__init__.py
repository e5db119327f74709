"""Small helpers that let one source run on Chainer 1.24 and on every later version."""
