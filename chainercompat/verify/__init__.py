"""Runs a program on its own Chainer and on today's stack, and compares what they computed."""
