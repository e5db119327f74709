import functools
import json

import numpy as np
import six

import chainer
import chainer.functions as F
from chainer.functions.loss.vae import gaussian_kl_divergence
import chainer.links as L


class VAE(chainer.Chain):
    """Variational autoencoder."""

    def __init__(self, n_in, n_latent, n_h):
        dense = functools.partial(L.Linear, wscale=0.3)
        super(VAE, self).__init__(
            # encoder
            le1=dense(n_in, n_h),
            le2_mu=dense(n_h, n_latent),
            le2_ln_var=dense(n_h, n_latent, bias=-1),
            # decoder
            ld1=L.Linear(n_latent, n_h),
            ld2=L.Linear(n_h, n_in),
        )

    def encode(self, x, drop):
        h1 = drop(F.tanh(self.le1(x)))
        return self.le2_mu(h1), self.le2_ln_var(h1)

    def decode(self, z, drop):
        return self.ld2(drop(F.tanh(self.ld1(z))))

    def get_loss_func(self, C=1.0, k=1, train=True):
        drop = functools.partial(F.dropout, ratio=0.25, train=train)

        def lf(x):
            mu, ln_var = self.encode(x, drop)
            batchsize = len(mu.data)
            rec_loss = 0
            for l in six.moves.range(k):
                z = F.gaussian(mu, ln_var)
                rec_loss += F.bernoulli_nll(x, self.decode(z, drop)) / (k * batchsize)
            self.rec_loss = rec_loss
            self.loss = rec_loss + C * gaussian_kl_divergence(mu, ln_var) / len(mu)
            return self.loss
        return lf


np.random.seed(5)
data = (np.random.rand(12, 6) > 0.5).astype(np.float32)
model = VAE(6, 2, 5)
optimizer = chainer.optimizers.Adam(0.02)
optimizer.setup(model)
results = []
for epoch in six.moves.range(3):
    perm = np.random.permutation(8)
    for i in six.moves.range(0, 8, 4):
        x = chainer.Variable(data[perm[i:i + 4]])
        optimizer.update(model.get_loss_func(), x)
        results.append(float(model.loss.data) * len(x.data))
    x = chainer.Variable(data[8:], volatile='on')
    loss_func = model.get_loss_func(k=3, train=False)
    loss_func(x)
    results.append([float(model.rec_loss.data), model.loss.creator is None])
    del model.loss
print(json.dumps(results))
