import ast
import random

import pytest

from chainercompat.migration.editing.editor import Editor
from chainercompat.migration.editing.source import Source
from chainercompat.migration.editing.spelling import Speller
from chainercompat.migration.inference.facts import Facts
from chainercompat.migration.inference.scopes import ParsedModule
from chainercompat.migration.rules import (
    Code,
    Insert,
    MoveImport,
    Quoted,
    Ref,
    Replace,
    ReplaceOperator,
    ReplaceStatement,
    Wrap,
    shim,
)
from support.migration import ROOT, migrate


def edit(text, edits_of):
    module = ParsedModule(ROOT / "main.py", ast.parse(text), is_python2=False)
    speller = Speller(module, text, Facts([module], ROOT), target=7)
    lines = Editor(Source(text, module), speller, lambda name: False).apply(edits_of(module))
    return "".join(f"{line.text}\n" for line in lines)


def replace_old(text, code):
    return edit(text, lambda m: [Replace(n, code) for n in m.nodes(ast.Name) if n.id == "old"])


@pytest.mark.parametrize(
    ("before", "path", "after"),
    [
        (
            "import chainer as ch\nold\n",
            "chainer.initializers.One",
            "import chainer as ch\nch.initializers.One\n",
        ),
        (
            "from chainer import links as K\nold\n",
            "chainer.links.GRU",
            "from chainer import links as K\nK.GRU\n",
        ),
        (
            "import chainer\nold\n",
            "chainer.links.GRU",
            "import chainer\nimport chainer.links as L\nL.GRU\n",
        ),
        (
            "import os\nimport numpy\nold\n",
            "math.sqrt",
            "import math\nimport os\nimport numpy\nmath.sqrt\n",
        ),
        (
            "from chainer import functions\nold\n",
            "chainer.links.GRU",
            "from chainer import functions\nfrom chainer import links\nlinks.GRU\n",
        ),
        ("L = old\n", "chainer.links.GRU", "from chainer import links\n\nL = links.GRU\n"),
        ('"""Doc."""\nold\n', "math.sqrt", '"""Doc."""\nimport math\n\nmath.sqrt\n'),
        ("import os\nmath = old\n", "math.e", "import math as math_\nimport os\nmath = math_.e\n"),
        (
            "import os\nold\nimport math\n",
            "math.e",
            "import math\nimport os\nmath.e\nimport math\n",
        ),
        (
            "import os\nlist = old\n",
            "builtins.list",
            "import builtins\nimport os\nlist = builtins.list\n",
        ),
    ],
)
def test_names_follow_the_files_imports(before, path, after):
    assert replace_old(before, Ref(path)) == after


def test_a_variable_named_v1_is_not_shadowed():
    edited = replace_old("import chainer\ndef f(v1):\n    return old\n", shim("ON"))
    assert "from chainercompat import v1 as chainer_v1\n" in edited
    assert "return chainer_v1.ON" in edited


def test_an_import_goes_with_its_last_use():
    before = "from os import (old,\n                sep)\nold\n"
    assert replace_old(before, "None") == "from os import (sep)\nNone\n"


def test_moved_imports_bind_the_same_names():
    edited = edit(
        "try:\n    from a import b as c, d\nexcept E:\n    import e\n",
        lambda m: [
            MoveImport(m.nodes(ast.alias)[0], "x.y"),
            MoveImport(m.nodes(ast.alias)[2], None),
        ],
    )
    assert edited == "try:\n    from a import d\n    from x import y as c\nexcept E:\n    pass\n"


def test_text_stays_text():
    assert ast.literal_eval(replace_old("old\n", Quoted("it's {0}\n\\\""))) == "it's {0}\n\\\""


def test_a_block_leaves_strings_alone():
    edited = edit("x = f('''a\n b''',\n      1)\n", lambda m: [Wrap(m.tree.body, "g()")])
    assert edited == "with g():\n    x = f('''a\n b''',\n          1)\n"


def test_blocks_that_overlap_are_nested():
    def wraps(module):
        return [Wrap(module.tree.body[:3], "p"), Wrap(module.tree.body[2:], "q")]

    expected = "with p:\n    a\n    b\n    with q:\n        c\nwith q:\n    d\n"
    assert edit("a\nb\nc\nd\n", wraps) == expected


def test_statements_are_inserted_and_deleted_round_comments():
    def edits(module):
        a, b, _ = module.tree.body
        return [Insert(a, "after"), Insert(a, "before", before=True), ReplaceStatement(b)]

    assert edit("a  # one\nb  # two\nc\n", edits) == "before\na  # one\nafter\n# two\nc\n"


def test_a_line_that_grew_too_long_is_broken():
    edited = replace_old(f"value = function({'a' * 50}, old)\n", "b" * 30)
    assert edited == f"value = function({'a' * 50},\n{' ' * 17}{'b' * 30})\n"


def test_a_line_that_cannot_fit_is_still_made_shorter():
    edited = replace_old(f"value = function({'a' * 50}, old)\n", "b" * 80)
    assert edited == f"value = function(\n    {'a' * 50},\n    {'b' * 80})\n"


def test_a_line_is_not_broken_for_the_sake_of_its_comment():
    comment = f"  # {'c' * 50}\n"
    edited = replace_old(f"value = function(a, old){comment}", "b" * 8)
    assert edited == f"value = function(a, {'b' * 8}){comment}"


FORMS = [
    "{} + {}",
    "{} / {}",
    "{} ** {}",
    "-{}",
    "not {}",
    "{} and {}",
    "{} < {}",
    "{}.a",
    "{}[{}]",
]
FORMS += ["f({}, k={})", "{} if c else {}", "lambda: {}", "[{},\n {}]", "({}, {})", "f(*{})"]


def random_expression(rng, depth):
    if depth == 0:
        return rng.choice(["x", "é", "'é'"])
    form = rng.choice(FORMS)
    parts = [f"({random_expression(rng, depth - 1)})" for _ in range(form.count("{}"))]
    text = form.format(*parts)
    return text if rng.random() < 0.3 else ast.unparse(ast.parse(text))


@pytest.mark.parametrize("seed", range(150))
def test_nested_edits_give_the_tree_that_they_describe(seed):
    rng = random.Random(seed)
    text = f"y = {random_expression(rng, 3)}\n"
    forms, operators = {}, set()

    def edits(module):
        nodes = [n for n in ast.walk(module.tree.body[0].value) if isinstance(n, ast.expr)]
        nodes = [n for n in nodes if not isinstance(n, ast.Starred)]
        for node in rng.sample(nodes, min(4, len(nodes))):
            forms[node] = rng.choice(FORMS).replace("\n", "").replace("{}", "{0}")
        operators.update(n for n in module.nodes(ast.BinOp) if isinstance(n.op, ast.Div))
        forms["tree"] = module.tree
        replacements = [Replace(n, Code(form, n)) for n, form in forms.items() if n != "tree"]
        return replacements + [ReplaceOperator(node, "//") for node in operators]

    class Expected(ast.NodeTransformer):
        def visit(self, node):
            self.generic_visit(node)
            if node in operators:
                node.op = ast.FloorDiv()
            if node not in forms:
                return node
            return ast.parse(forms[node].format(f"({ast.unparse(node)})")).body[0].value

    edited = edit(text, edits)
    assert ast.unparse(ast.parse(edited)) == ast.unparse(Expected().visit(forms["tree"]))


def test_a_long_line_is_not_broken_inside_a_short_index():
    source = """
        import chainer.links as L
        y = L.Linear(3, 1)(x)
        mean += (
            rate *
            (float(y.data[0]) - the_mean_of_all_the_values_that_were_seen_until_now))
    """
    assert "y.array[0].item()" in migrate(source, from_chainer=1).text
