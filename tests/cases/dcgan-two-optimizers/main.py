import json
import math

import numpy
import chainer
from chainer import Variable, cuda, training
import chainer.functions as F
import chainer.links as L
import chainer.training.extensions


def add_noise(h, test, sigma=0.2):
    xp = cuda.get_array_module(h.data)
    return h if test else h + sigma * xp.random.randn(*h.data.shape).astype('f')


class Generator(chainer.Chain):
    def __init__(self, nz=4):
        super(Generator, self).__init__(
            l0z=L.Linear(nz, 2 * 2 * 4, wscale=0.02 * math.sqrt(nz)),
            dc1=L.Deconvolution2D(4, 1, 4, stride=2, pad=1, wscale=0.02 * math.sqrt(4 * 4 * 4)),
            bn0l=L.BatchNormalization(2 * 2 * 4),
        )

    def __call__(self, z, test=False):
        h = F.reshape(F.relu(self.bn0l(self.l0z(z), test=test)), (z.data.shape[0], 4, 2, 2))
        return F.tanh(self.dc1(h))


class Discriminator(chainer.Chain):
    def __init__(self):
        super(Discriminator, self).__init__(
            c0=L.Convolution2D(1, 3, 4, 2, 1, 0.02 * math.sqrt(4 * 4 * 3)),
            bn0=L.BatchNormalization(3, use_gamma=False),
            l4=L.Linear(None, 1),
        )

    def __call__(self, x, test=False):
        return self.l4(F.leaky_relu(add_noise(self.bn0(self.c0(x), test), test=test)))


class GANUpdater(training.StandardUpdater):
    def __init__(self, *args, **kwargs):
        self.gen, self.dis = kwargs.pop('models')
        super(GANUpdater, self).__init__(*args, **kwargs)

    def loss_dis(self, dis, y_fake, y_real):
        loss = (F.sum(F.softplus(-y_real)) + F.sum(F.softplus(y_fake))) / len(y_fake)
        chainer.report({'loss': loss}, dis)
        return loss

    def update_core(self):
        batch = self.get_iterator('main').next()
        y_real = self.dis(Variable(self.converter(batch, self.device)), test=False)
        z = Variable(numpy.random.uniform(-1, 1, (len(batch), 4)).astype('f'))
        y_fake = self.dis(self.gen(z, test=False), test=False)
        self.get_optimizer('dis').update(self.loss_dis, self.dis, y_fake, y_real)
        self.get_optimizer('gen').update(lambda: F.sum(F.softplus(-y_fake)) / len(batch))


def make_optimizer(model, alpha=0.01, beta1=0.5):
    optimizer = chainer.optimizers.MomentumSGD(alpha, beta1)
    optimizer.setup(model)
    optimizer.add_hook(chainer.optimizer.WeightDecay(0.001), 'hook_dec')
    return optimizer


def preview(gen, pictures):
    @training.make_extension(trigger=(1, 'epoch'))
    def make_image(trainer):
        x = gen(Variable(numpy.ones((2, 4), 'f'), volatile=True), test=True)
        pictures.append(float(cuda.to_cpu(x.data).sum()))
    return make_image


numpy.random.seed(2)
gen, dis, pictures = Generator(), Discriminator(), []
images = numpy.random.rand(10, 1, 4, 4).astype('f')
updater = GANUpdater(models=(gen, dis), iterator=chainer.iterators.SerialIterator(images, 4),
                     optimizer={'gen': make_optimizer(gen), 'dis': make_optimizer(dis)}, device=-1)
trainer = training.Trainer(updater, (3, 'epoch'), out='.')
report = training.extensions.LogReport(log_name=None)
trainer.extend(report)
trainer.extend(preview(gen, pictures))
trainer.run()
print(json.dumps([pictures, [entry['dis/loss'] for entry in report.log]]))
