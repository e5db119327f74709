"""Runs a program on Chainer 1.24 and on today's stack, and compares what the two computed."""
