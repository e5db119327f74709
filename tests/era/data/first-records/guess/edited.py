import chainer
import chainer.functions as F
import chainer.links as L

lstm = L.LSTM(3, 4, forget_bias_init=0)
