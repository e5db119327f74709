"""What the rules of several topics know about Chainer programs."""
