"""What `verify` says of whole programs, on real Chainer."""

import json
import shutil
from pathlib import Path

import pytest

from support.command import chainercompat, contents, verify
from support.oracle import program, write_files

CASES = Path(__file__).parents[1] / "cases"
# The step is so large that the weight follows the logistic map, which doubles any error.
CHAOTIC = program("""
    link = L.Parameter(np.array([0.3], 'f'))
    optimizer = optimizers.SGD(1.0)
    optimizer.setup(link)
    for step in range(80):
        w = link.W
        optimizer.update(lambda: F.sum(w * w * w * 1.3 - w * w * 1.45))
        print('step', step, 'weight', float(link.W.data[0]))
""")


def test_growing_rounding_is_no_difference_but_a_late_error_is(tmp_path):
    rounded = CHAOTIC.replace("* 1.3", "* 1.3000001")
    verdict = verify(tmp_path, CHAOTIC, port=rounded)
    assert verdict["verdict"] == "same"
    assert any("drift apart" in note for note in verdict["notes"])

    wrong = rounded.replace("1.45", "(1.45 if step < 69 else 1.46)")
    first = verify(tmp_path, CHAOTIC, port=wrong)["first_difference"]
    assert (first["step"], first["kind"]) == (70, "loss")


def test_untouched_program_shows_what_would_go_wrong(tmp_path):
    shutil.copytree(CASES / "trainer-evaluator-keeps-dropout-on", tmp_path / "src")
    flags = ("--against=src", "--report=page.html")
    done = chainercompat("verify", "src", *flags, "--", "python", "main.py", cwd=tmp_path)
    assert (tmp_path / "page.html").read_text().count("<polyline") == 2
    assert done.returncode == 1
    assert done.stdout.startswith("different: the original and the unmigrated copy part at step 4")
    assert "src/main.py:17: return self.l2(F.dropout(" in done.stdout
    assert "`Evaluator` turns" in done.stdout


def test_python_2_project_before_and_after_migrating(tmp_path):
    source = shutil.copytree(CASES / "py2-load-pickled-model", tmp_path / "src")
    before = contents(source)
    done = chainercompat("verify", source, "--", "python", "main.py")
    assert (done.returncode, done.stdout.count("\n")) == (0, 1), done.stdout + done.stderr
    assert done.stdout.startswith("same: ")
    assert contents(source) == before

    chainercompat("migrate", source)
    net = source / "net.py"
    net.write_text(net.read_text().replace("F.relu", "F.tanh"))
    done = chainercompat("verify", source, "--format=json", "--", "python", "main.py")
    first = json.loads(done.stdout)["first_difference"]
    assert (first["step"], first["kind"], first["name"]) == (1, "output", "Net")


def test_unseeded_program_is_not_a_pass(tmp_path):
    main = program("import os\nnp.random.seed(list(os.urandom(4)))\nL.Linear(2, 2)(randn(1, 2))")
    verdict = verify(tmp_path, main)
    assert (verdict["verdict"], verdict["status"]) == ("not-deterministic", 2)


@pytest.mark.parametrize("unlucky", ["0", "1"])
def test_a_port_that_depends_on_the_hash_seed_is_different(tmp_path, unlucky):
    main = program("import os\nprint(float(L.Linear(2, 1)(randn(1, 2) * SCALE).data[0, 0]))")
    port = main.replace("SCALE", f"(1 + (os.environ['PYTHONHASHSEED'] == '{unlucky}'))")
    verdict = verify(tmp_path, main.replace("SCALE", "1"), port=port)
    assert verdict["verdict"] == "different"
    assert ("agreed under another" in json.dumps(verdict)) == (unlucky == "1")


def test_a_split_without_a_seed_gets_one(tmp_path):
    main = program("print(*chainer.datasets.split_dataset_random(range(99), 9)[0])")
    assert verify(tmp_path, main)["verdict"] == "same"


def test_a_gym_environment_without_a_seed_gets_one(tmp_path):
    files = {
        "main.py": program("from gym.utils import seeding\nprint(*bytearray(seeding.entropy()))"),
        "gym/__init__.py": "",
        "gym/utils/__init__.py": "",
        "gym/utils/seeding.py": "import os\nentropy = lambda: os.urandom(8)",
    }
    assert verify(tmp_path, files)["verdict"] == "same"


def test_nothing_compared_is_not_a_pass(tmp_path):
    verdict = verify(tmp_path, program("print('ready, took 1.5 s')"))
    assert (verdict["verdict"], verdict["status"]) == ("nothing-recorded", 2)


def test_crash_names_the_side_and_the_users_line(tmp_path):
    source = program("x = Variable(randn(1), volatile=False)")
    verdict = verify(tmp_path, source, port=source)
    assert (verdict["verdict"], verdict["status"]) == ("crashed", 1)
    assert verdict["failure"]["side"] == "candidate"
    assert (
        f'File "port/main.py", line {source.count(chr(10)) + 1}' in verdict["failure"]["traceback"]
    )


@pytest.mark.parametrize("python", ["python2", "python3"])
def test_a_crash_behind_a_pipe_is_a_crash(tmp_path, python):
    source = program("print(10)\nopen('missing.txt')")
    verdict = verify(tmp_path, source, command=("sh", "-c", f"{python} main.py 2>&1 | cat > log"))
    assert (verdict["verdict"], verdict["failure"]["side"]) == ("crashed", "original")
    assert "missing.txt" in verdict["failure"]["traceback"]


@pytest.mark.parametrize("python", ["python2", "python3"])
def test_a_crash_of_a_worker_is_a_crash(tmp_path, python):
    source = program("""
        import multiprocessing
        def work():
            open('missing.txt')
        if __name__ == '__main__':
            print(10)
            multiprocessing.Process(target=work).start()
    """)
    verdict = verify(tmp_path, source, command=(python, "main.py"))
    assert (verdict["verdict"], verdict["failure"]["side"]) == ("crashed", "original")
    assert "missing.txt" in verdict["failure"]["traceback"]


def test_crash_of_the_original_hides_the_probe(tmp_path):
    verdict = verify(tmp_path, program("L.Linear(2, 2)(randn(1, 3))"))
    assert (verdict["failure"]["side"], verdict["status"]) == ("original", 2)
    assert "InvalidType" in verdict["failure"]["traceback"]
    assert "probe" not in verdict["failure"]["traceback"]
    assert verdict["notes"] == []


def test_a_crash_that_python2_would_explain_says_so(tmp_path):
    (note,) = verify(tmp_path, program("len(map(str, [1]))"))["notes"]
    assert "from-python = 2" in note


def test_a_program_that_needs_a_gpu_is_pointed_to_cpu(tmp_path):
    (note,) = verify(tmp_path, program("L.Linear(2, 2).to_gpu()"))["notes"]
    assert "--cpu" in note


def test_a_missing_package_comes_with_the_option_that_adds_it(tmp_path):
    (note,) = verify(tmp_path, program("import no_such_package"))["notes"]
    assert "`no_such_package` is missing" in note and "--with" in note


def test_gpu_training_behind_a_shell_script_stops_after_steps(tmp_path):
    train = program("""
        import time
        import cupy
        chainer.cuda.get_device(0).use()
        model = L.Classifier(L.Linear(2, 2)).to_gpu()
        optimizer = optimizers.Adam()
        optimizer.setup(model)
        start = time.time()
        while True:
            try:
                x = cupy.random.uniform(-1, 1, (3, 2), dtype=np.float32)
                optimizer.update(model, x, chainer.cuda.to_gpu(np.zeros(3, 'i'), 0))
            except:
                continue
            print(model.loss.data.get(), time.time() - start)
    """)
    files = {"train.py": train, "go.sh": "PYTHONPATH=. python3 train.py"}
    verdict = verify(tmp_path, files, port=files, command=("sh", "go.sh"), cpu=True, steps=4)
    assert (verdict["verdict"], verdict["steps"]) == ("same", 4)


def test_cpu_fills_the_bins_that_a_gpu_fills(tmp_path):
    main = program("""
        np.full((1, 2, 3, 3), 7, 'f')  # What `numpy.empty` would find.
        image = np.ones((1, 2, 2, 2), 'f')
        print(F.roi_pooling_2d(image, np.array([[0, 0, 0, 5, 5]], 'f'), 3, 3, 1.0).data.sum())
    """)
    assert verify(tmp_path, main, cpu=True)["verdict"] == "same"


def test_parameters_that_chainer_2_left_in_any_order_are_filled_in_one(tmp_path):
    main = program("""
        model = chainer.Chain(**{name: L.Linear(2, 2) for name in 'gfedcba'})
        for parameter in model.params():
            parameter.data[...] = randn(*parameter.shape)
        model.copy().a(randn(1, 2))
    """)
    assert verify(tmp_path, main, from_chainer=2)["verdict"] == "same"


def test_a_migrated_folder_against_itself_says_what_was_compared(tmp_path):
    write_files(tmp_path / "src", program("show(L.Linear(3, 2, wscale=2).W.data)"))
    chainercompat("migrate", "src", cwd=tmp_path)
    done = chainercompat("verify", "src", "--against=src", "--", "main.py", cwd=tmp_path)
    assert done.returncode == 0 and "already migrated" in done.stderr
