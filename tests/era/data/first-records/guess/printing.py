import chainer
import chainer.functions as F
import chainer.links as L

print(1)
