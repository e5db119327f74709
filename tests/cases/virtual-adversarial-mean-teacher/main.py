import argparse
import json

import numpy as np
import chainer
import chainer.functions as F
import chainer.links as L
from chainer import Variable

parser = argparse.ArgumentParser()
parser.add_argument('--gpu', '-g', type=int, default=-1)
parser.add_argument('--data', default='moons')
parser.add_argument('--train', action='store_true')
args = parser.parse_args()


def call_bn(bn, x, test=False, update_batch_stats=True):
    if test:
        return F.fixed_batch_normalization(x, bn.gamma, bn.beta, Variable(bn.avg_mean, 'auto'),
                                           Variable(bn.avg_var, 'auto'), bn.eps, False)
    elif not update_batch_stats:
        return F.batch_normalization(x, bn.gamma, bn.beta, use_cudnn=False)
    return bn(x)


class Net(chainer.Chain):
    def __init__(self, sizes=(2, 6, 3)):
        super(Net, self).__init__(**{'l%d' % i: L.Linear(a, b, nobias=not i)
                                     for i, (a, b) in enumerate(zip(sizes, sizes[1:]))})
        self.add_link('b0', L.BatchNormalization(sizes[1], decay=0.6))

    def __call__(self, x, train=True, **kw):
        return self.l1(F.relu(call_bn(self.b0, self.l0(x), test=not train, **kw)))


def kl(p_logit, q_logit):
    gap = F.log_softmax(p_logit) - F.log_softmax(q_logit)
    return F.sum(F.softmax(p_logit) * gap) / p_logit.shape[0]


def vat_loss(forward, x, p_logit, epsilon=0.5):
    d = np.random.normal(size=x.shape).astype('f')
    x_d = Variable(x.data + 0.5 * d)
    kl(p_logit, forward(x_d, train=True, update_batch_stats=False)).backward()
    d = x_d.grad / np.sqrt(np.sum(x_d.grad ** 2, axis=1, keepdims=True) + 1e-6)
    return kl(p_logit, forward(x + epsilon * d, train=True, update_batch_stats=False))


np.random.seed(19)
student, teacher = Net(), Net()
if args.gpu >= 0:
    chainer.cuda.get_device(args.gpu).use()
    student.to_gpu()
teacher.copyparams(student)
optimizer = chainer.optimizers.Adam(alpha=0.02, beta1=0.9)
optimizer.setup(student)
out = []
for it in range(4):
    x = Variable(np.random.randn(8, 2).astype('f'))
    target = teacher(x)
    target.unchain_backward()
    loss = vat_loss(student, x, target) + F.softmax_cross_entropy(student(x), np.int32(x.data[:, 0] > 0))
    student.cleargrads()
    loss.backward()
    optimizer.update()
    for slow, fast in zip(teacher.params(), student.params()):
        slow.data = 0.9 * slow.data + 0.1 * fast.data
    if it == 1:
        teacher.copyparams(student)
    x.volatile = 'on'
    y = teacher(x, train=args.train)
    out.append([float(loss.data), y.data[0].tolist(), y.creator is None])
print(json.dumps(out))
