"""Time of one `update()` of each v1 optimizer over the stock one's. Run it beside Chainer."""

import time

import chainer
import numpy

from chainercompat import v1

REPEATS = 30
WIDTHS = (8, 500)


def prepared(kind, width):
    model = chainer.ChainList(*(chainer.links.Linear(width, width) for _ in range(4)))
    for param in model.params():
        param.grad = numpy.ones_like(param.data)
    optimizer = kind()
    optimizer.setup(model)
    return optimizer


def seconds(optimizer):
    start = time.process_time()
    optimizer.update()
    return time.process_time() - start


def ratio(name, width):
    pair = [prepared(getattr(package, name), width) for package in (v1, chainer.optimizers)]
    shim, stock = zip(*([seconds(each) for each in pair] for _ in range(REPEATS)))
    return min(shim) / min(stock)


def main():
    print(f"{'width':14}", *(f"{width:5}" for width in WIDTHS))
    for name in sorted(set(dir(v1)) & set(dir(chainer.optimizers))):
        print(f"{name:14}", *(f"{ratio(name, width):5.2f}" for width in WIDTHS))


if __name__ == "__main__":
    main()
