import chainer
import chainer.functions as F
import chainer.links as L

y = F.relu(L.Linear(3, 4).W).array
