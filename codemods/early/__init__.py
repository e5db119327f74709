"""What Chainer 1.24 had already changed from the first releases."""
