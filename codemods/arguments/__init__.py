"""Arguments that Chainer removed or moved."""
