import json
import math
from functools import reduce

import numpy
import chainer
from chainer import cuda, initializers, link, variable
from chainer.functions.activation import sigmoid, tanh
from chainer.functions.connection import linear
from chainer.links.connection import convolution_2d, dilated_convolution_2d
import chainer.functions as cf


class NormedLinear(link.Link):
    def __init__(self, out_size, wscale=1, initialV=None):
        super(NormedLinear, self).__init__()
        self.out_size = out_size
        self._V_initializer = initializers._get_initializer(initialV, math.sqrt(wscale))
        self.add_uninitialized_param('V')
        self.add_param('g', (out_size, 1), initializer=initializers.One())

    def __call__(self, x):
        if self.has_uninitialized_params:
            with cuda.get_device(self._device_id):
                self.add_param('V', (self.out_size, x.size // len(x.data)),
                               initializer=self._V_initializer)
        norm = cf.sqrt(cf.sum(self.V * self.V, axis=1, keepdims=True))
        return linear.linear(x, self.V * cf.broadcast_to(self.g / norm, self.V.shape))


class Causal(dilated_convolution_2d.DilatedConvolution2D):
    def __init__(self, channels, dilate, **kwargs):
        super(Causal, self).__init__(channels, 2 * channels, (1, 2), pad=(0, dilate),
                                     dilate=dilate, **kwargs)

    def forward(self, x):
        a, b = cf.split_axis(self(x)[:, :, :, :x.shape[3]], 2, 1)
        return x + tanh.tanh(a, use_cudnn=False) * sigmoid.sigmoid(b, False)


class WaveNet(chainer.Chain):
    def __init__(self):
        blocks = chainer.ChainList()
        for i in range(2):
            blocks.add_link(Causal(2, 2 ** i, wscale=0.5, bias=0.1))
        super(WaveNet, self).__init__(
            stem=convolution_2d.Convolution2D(1, 2, 1, 1, 0, 1, 0, True),
            blocks=blocks,
            proj=NormedLinear(4, wscale=2),
            norm=chainer.links.LayerNormalization(4, eps=1e-2),
        )

    def __call__(self, signal):
        if not isinstance(signal, variable.Variable):
            signal = variable.Variable(signal, name='signal')
        h = reduce(lambda h, block: block.forward(h), self.blocks, self.stem(signal))
        return self.norm(self.proj(h))


numpy.random.seed(20)
net = WaveNet()
sizes = [sum(p.size for p in net.params())]
optimizer = chainer.optimizers.RMSprop(0.01)
optimizer.setup(net)
wave = numpy.sin(numpy.arange(24, dtype='f')).reshape(3, 1, 1, 8)
losses = []
for step in range(4):
    loss = cf.softmax_cross_entropy(net(wave), numpy.int32([0, -1, 3]), True, False)
    net.zerograds()
    loss.backward()
    optimizer.update()
    losses.append(loss.data.item())
sizes.append(sum(len(p) for p in net.params()))
print(json.dumps({'losses': losses, 'sizes': sizes}))
