import chainer
import chainer.functions as F
import chainer.links as L

model = chainer.Sequential(L.Linear(3, 4))
kind = int
