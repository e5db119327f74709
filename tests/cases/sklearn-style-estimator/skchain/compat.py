import chainer
from chainer import Variable as Var  # NOQA

try:
    from chainer.links import BatchNormalization, Linear, PReLU
except ImportError:  # before 1.5
    from chainer.functions import BatchNormalization, Linear, PReLU

F = chainer.functions
