import chainer
import chainer.functions as F
import chainer.links as L

kind = int
