"""Workers share their tasks by chance, and what they compute is compared all the same."""

import pytest

from support.command import verify
from support.oracle import program

POOL = program("""
    import multiprocessing.pool, os, time
    model = L.Linear(3, 2)
    x = randn(4, 3)

    def work(task):
        time.sleep(os.urandom(1)[0] / 20000)
        own = L.Linear(2, 2, initialW=np.eye(2, dtype='f') * task)
        y = own(model(x * SCALE))
        print('task', task, 'gave', int(y.data.size))
        with open('tasks.log', 'a') as log:
            log.write('%d %f\\n' % (task, y.data.sum()))

    POOL(3).map(work, range(12), 1)
""")
KINDS = ["multiprocessing.get_context('fork').Pool", "multiprocessing.pool.ThreadPool"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_pool_is_the_same_unless_one_task_is_wrong(tmp_path, kind):
    main = POOL.replace("POOL", kind)
    right = main.replace("SCALE", "task")
    verdict = verify(tmp_path, right)
    assert verdict["verdict"] == "same", verdict
    wrong = main.replace("SCALE", "(7.01 if task == 7 else task)")
    assert verify(tmp_path, right, port=wrong)["first_difference"]["kind"] == "output"
