"""What changed under Chainer: NumPy, the standard library and the usual companions."""
