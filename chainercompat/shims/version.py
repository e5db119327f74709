"""Which Chainer is installed."""

import chainer

MAJOR = int(chainer.__version__.partition(".")[0])
ON_V1 = MAJOR == 1
