"""Files that Chainer v1 or Python 2 saved."""
