import json

import numpy as np
import chainer

from sequential import Sequential

CONFIG = json.loads('''{
  "layers": [
    {"type": "Convolution2D", "in_channels": 1, "out_channels": 2, "ksize": 3, "wscale": 0.5},
    {"type": "BatchNormalization", "size": 2},
    {"type": "leaky_relu", "slope": 0.1},
    {"type": "dropout", "ratio": 0.3},
    {"type": "Linear", "in_size": 8, "out_size": 4, "bias": 0.2},
    {"type": "LSTM", "in_size": 4, "out_size": 3}
  ],
  "optimizer": "momentum", "hooks": {"WeightDecay": 0.01, "GradientNoise": 0.001}
}''')

OPTIMIZERS = {
    'adam': lambda: chainer.optimizers.Adam(),
    'momentum': lambda: chainer.optimizers.MomentumSGD(0.05),
}

np.random.seed(12)
net = Sequential(CONFIG['layers'])
optimizer = OPTIMIZERS[CONFIG['optimizer']]()
optimizer.setup(net)
for name, rate in sorted(CONFIG['hooks'].items()):
    optimizer.add_hook(getattr(chainer.optimizer, name)(rate))
x = np.random.randn(4, 1, 4, 4).astype('f')
t = np.int32([0, 1, 2, 0])
outputs = []
for _ in range(3):
    net.reset()
    optimizer.update(lambda: chainer.functions.softmax_cross_entropy(net(x), t))
    outputs.append(net(x, test=True).data[0].tolist())
print(json.dumps(outputs))
