from support.command import verify
from support.oracle import program

OLD = program("import random\nSEED\nprint random.sample(xrange(99), 5), random.randint(0, 999)")
NEW = program("import random\nSEED\nprint(random.sample(range(99), 5), random.randint(0, 999))")


def test_python2_draws_differ_only_if_the_program_seeds_them(tmp_path):
    for seed, expected in (("", "same"), ("random.seed(1)", "different")):
        original, port = OLD.replace("SEED", seed), NEW.replace("SEED", seed)
        assert verify(tmp_path, original, port=port)["verdict"] == expected


def test_the_order_of_a_set_is_lost_in_an_unseeded_shuffle(tmp_path):
    source = program("import random\nids = list({900, 8, 64, 1024, 33})\nrandom.shuffle(ids)\nSHOW")
    original, port = source.replace("SHOW", "print ids"), source.replace("SHOW", "print(ids)")
    assert verify(tmp_path, original, port=port)["verdict"] == "same"


def test_a_worker_that_augments_examples_draws_alike_on_both_sides(tmp_path):
    body = """
        import random

        class Shifted(chainer.dataset.DatasetMixin):
            def __len__(self):
                return 6

            def get_example(self, index):
                return np.float32(index + random.randint(0, 999))

        batches = chainer.iterators.MultiprocessIterator(Shifted(), 2, n_processes=1)
        for _ in xrange(4):
            print float(sum(batches.next()))
        batches.finalize()
    """
    assert verify(tmp_path, program(body))["verdict"] == "same"


def test_what_a_library_draws_on_import_counts_only_after_the_programs_seed(tmp_path):
    for seed, expected in (("", "same"), ("random.seed(0)", "different")):
        original = program(f"import random\n{seed}\nshow(random.random())")
        port = program(f"import random\n{seed}\nimport rich.style\nshow(random.random())")
        assert verify(tmp_path, original, port=port)["verdict"] == expected
