"""Programs that look at Chainer's version, classes and members, or that patch it."""

import pytest

from support.migration import assert_same_numbers, assert_untouched, migrate_body

VERSION_TESTS = [
    "chainer.__version__.startswith('1.')",
    "int(chainer.__version__.split('.')[0]) < 2",
    "chainer.__version__[0] == '1'",
    "tuple(map(int, chainer.__version__.split('.')[:2])) <= (1, 24)",
    "[int(part) for part in chainer.__version__.split('.')] < [2]",
    "is_old()",
    "{'1': True}.get(chainer.__version__.partition('.')[0])",
    "re.match('1', chainer.__version__)",
]


@pytest.mark.parametrize("test", VERSION_TESTS)
def test_a_version_test_takes_the_branch_that_it_took(test):
    assert_same_numbers(f"""
        import re
        from chainer import __version__ as version
        def is_old():
            return not version >= '2'
        x = Variable(randn(4))
        h = F.dropout(x, train=False) if {test} else x * 2
        show(h.data)
    """)


def test_later_code_is_told_its_own_version():
    body = "assert chainer.__version__[0] == '2'\nshow(hasattr(L.Linear(2, 2), 'forward'))"
    assert_same_numbers(body, reference="2.1", from_chainer=2)


def test_a_version_that_decides_nothing_is_left():
    assert_untouched(
        """
        from distutils.version import LooseVersion
        print('Chainer', chainer.__version__, 'is {}'.format(chainer.__version__))
        settings = {'chainer': chainer.__version__}
        assert LooseVersion(chainer.__version__) >= LooseVersion('1.14')
    """,
        select="version-tests",
    )


def test_a_probe_that_picks_another_branch_is_reported_unless_the_mode_is_set():
    body = """
        def f(x, train):
            if hasattr(chainer, 'using_config'):
                OTHER
            return 1
        def g(x, train):
            if not hasattr(chainer, 'config'):
                return F.dropout(x, train=train)
            else:
                OTHER
    """
    assert migrate_body(body.replace("OTHER", "F.dropout(x)")).manual == ["version-tests"] * 2
    assert not migrate_body(body.replace("OTHER", "chainer.config.train = train")).manual


CLASS_TESTS = [
    "type(a) == type(b)",
    "a.__class__ is not b.__class__",
    "isinstance(a, type(b))",
    "{type(a): 1}.get(type(b))",
    "type(b).__module__.startswith('chainer.links')",
    "type(a.W) is Variable",
    "type(a.W) != chainer.Variable",
    "type(a.W) in (Variable, np.ndarray)",
    "a.W.__class__.__name__ == 'Variable'",
    "type(a.W) == type(Variable(randn(1)))",
    "hasattr(a, 'forward')",
    "getattr(b, 'forward', None) is None",
    "hasattr(Own(), 'forward')",
    "hasattr(a.W, 'array')",
    "hasattr(a, 'init_scope')",
    "[hasattr(link, 'reset_state') for link in (L.LSTM(2, 2), L.StatefulGRU(2, 2), L.GRU(2))]",
]


def test_questions_about_classes_and_members_get_their_old_answers():
    answers = ",\n            ".join(CLASS_TESTS)
    migrated = assert_same_numbers(f"""
        class Own(chainer.Chain):
            def forward(self):
                pass
        def make(**options):
            return L.Linear(2, 2, **options)
        a, b = L.Linear(2, 2), make(wscale=2)
        show({answers})
    """)
    assert "isinstance(a.W, Variable)" in migrated.text and not migrated.manual


def test_classes_that_no_shim_touches_are_left():
    assert_untouched("""
        a, b = L.Linear(2, 2), L.Linear(2, 3)
        same = type(a) == type(b), type(a) is L.Linear, type(a).__name__ == 'Linear'
        other = type(1) == type(2), type(Variable(randn(1))) is Variable, hasattr(a, 'W')
    """)


def test_an_optimizers_settings_are_among_its_attributes():
    assert_same_numbers("""
        first, second = optimizers.MomentumSGD(0.5), optimizers.Adam()
        first.__dict__.update(momentum=0.25)
        show(first.momentum, vars(second)['alpha'])
    """)


@pytest.mark.parametrize(
    "patch",
    [
        "F.ReLU.backward_cpu = mine",
        "L.Linear.__call__ = mine",
        "chainer.functions.relu = mine",
        "setattr(optimizers.SGD, 'update_one_cpu', mine)",
    ],
)
def test_a_replaced_function_is_reported_at_its_line(patch):
    migrated = migrate_body(f"def mine(*arguments):\n    pass\n{patch}")
    assert "patched-chainer" in migrated.manual


def test_an_added_member_is_left():
    assert_untouched("Variable.double = lambda self: self * 2\nchainer.helper = print")


HOOK = """
    class Watch(chainer.function.FunctionHook):
        def backward_postprocess(self, function, in_data, out_grad):
            BODY
    with Watch():
        F.sum(F.relu(Variable(randn(2)))).backward()
"""


@pytest.mark.parametrize(
    "body",
    [
        "seen = isinstance(function, F.ReLU)",
        "seen = type(function).__name__ == 'ReLU'",
        "seen = function.label in ('ReLU', 'Tanh')",
        "seen = in_data[0].sum()",
    ],
)
def test_a_hook_that_looks_at_its_function_is_reported(body):
    assert migrate_body(HOOK.replace("BODY", body)).manual == ["function-hooks"]


def test_a_test_for_the_projects_own_function_is_left():
    assert_untouched("""
        class Mine(chainer.Function):
            pass
        def is_mine(y):
            return isinstance(y.creator, Mine) or type(y.creator) is Mine
    """)
