import pytest

from support.command import verify

FOR_A_GPU = """\
import chainer
import chainer.links as L
import cupy
import numpy as np
from chainer import cuda, training

cuda.check_cuda_available()
cuda.get_device_from_id(0).use()
cuda.cupy.random.seed(1)
model = L.Classifier(L.Linear(3, 2))
model.to_gpu(0)
optimizer = chainer.optimizers.Adam()
optimizer.setup(model)
optimizer.add_hook(chainer.optimizer.WeightDecay(0.1))
data = list(zip(np.random.randn(8, 3).astype('f'), np.arange(8, dtype='i') % 2))
batches = chainer.iterators.SerialIterator(data, 4, shuffle=False)
for updater in (training.StandardUpdater(batches, optimizer, device=0),
                training.ParallelUpdater(batches, optimizer, devices={'main': 0})):
    trainer = training.Trainer(updater, (2, 'iteration'))
    once = chainer.iterators.SerialIterator(data, 4, repeat=False, shuffle=False)
    trainer.extend(training.extensions.Evaluator(once, model, device=0))
    trainer.run()
with cuda.get_device_from_array(model.predictor.W.data):
    y = model.predictor(cupy.random.randn(1, 3, dtype='f'))
print(y.data.get(), cuda.to_cpu(cuda.to_gpu(y.data, 0)))
"""


@pytest.mark.parametrize("release", range(2, 8))
def test_code_for_a_gpu_runs_on_each_release(tmp_path, release):
    verdict = verify(tmp_path, {"main.py": FOR_A_GPU}, from_chainer=release, cpu=True)
    assert (verdict["verdict"], verdict["steps"]) == ("same", 4), verdict
