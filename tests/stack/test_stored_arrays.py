from support.command import verify
from support.migration import assert_rewrites, assert_same_numbers, assert_untouched
from support.oracle import program


def test_a_reward_from_a_column_still_fits_into_an_element():
    assert_same_numbers("""
        def goals(scores, rewards):
            goal = scores.data.copy()
            for i in range(len(goal)):
                bonus = np.sign(rewards[i]) + 0.5
                goal[i, i % 2] = bonus
            return goal

        memory = [np.ones((5, 1))]
        print(goals(L.Linear(2, 2)(randn(2, 2)), np.array([memory[0][i] for i in (1, 3)])).tolist())
    """)


def test_weights_that_are_saved_as_one_array_load(tmp_path):
    source = program("""
        model = chainer.FunctionSet(a=L.Linear(2, 3), b=L.Linear(3, 4))
        np.save("all.npy", np.array(model.parameters))
        np.save("each.npy", tuple(param.data for param in model.params()))
        print([row.tolist() for name in ("all.npy", "each.npy") for row in np.load(name)])
    """)
    assert verify(tmp_path, source)["verdict"] == "same"


def test_an_object_that_stores_items_of_itself_is_left_alone():
    body = """
        class Table(list):
            def refresh(self):
                self[0] = self[1]

        Table([1, 2]).refresh()
    """
    assert_untouched(body, select="one-element-arrays")


def test_an_array_of_images_with_their_labels_holds_objects():
    body = "train, test = chainer.datasets.get_mnist({})\nx, t = np.array(train{}).T\n"
    assert_rewrites(body.format("", ""), body.format("", ", dtype=object"))
    assert_untouched(body.format("withlabel=False", ""))


def test_rows_whose_lengths_depend_on_the_data_make_the_array_that_they_made():
    migrated = assert_same_numbers("""
        def divisors(n):
            found = []
            for d in range(1, n):
                if n % d == 0:
                    found.append(d)
            return found

        for texts, numbers in [(["a b", "c"], (6, 7)), (["a b", "c d"], (6, 8))]:
            sentences = np.array([[len(word) for word in text.split()] for text in texts])
            table = np.array([divisors(n) for n in numbers])
            show([[array.dtype.kind, array.tolist()] for array in (sentences, table)])
    """)
    assert migrated.manual == []
