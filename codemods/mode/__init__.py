"""Training mode and volatile Variables, which v1 passed along and later Chainer configures."""
