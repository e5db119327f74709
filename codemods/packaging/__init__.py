"""What a project says about Chainer outside its code."""
