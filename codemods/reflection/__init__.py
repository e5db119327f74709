"""Programs that look at Chainer itself: at its version, its classes and their members."""
