import chainer
import chainer.functions as F
import chainer.links as L

layer = L.Linear(3, 4)
