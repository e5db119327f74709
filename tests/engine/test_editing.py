import ast
import random
import re
import subprocess
import sys
import textwrap
import typing

import libcst
import pytest

from chainercompat.migration.editing import concrete
from chainercompat.migration.editing.editor import Editor
from chainercompat.migration.editing.edits import EditArgument
from chainercompat.migration.editing.source import Source
from chainercompat.migration.editing.spelling import Speller
from chainercompat.migration.inference.facts import Facts
from chainercompat.migration.inference.scopes import ParsedModule
from chainercompat.migration.model import Tier
from chainercompat.migration.rules import (
    AddParameter,
    Code,
    Edit,
    Insert,
    Line,
    MoveImport,
    Quoted,
    Ref,
    Rename,
    Replace,
    ReplaceOperator,
    ReplaceStatement,
    Wrap,
    call_of,
    shim,
)
from chainercompat.migration.sources.errors import Refusal, SourceError
from support.migration import ROOT, migrate


def edited_lines(text, edits_of):
    module = ParsedModule(ROOT / "main.py", ast.parse(text), is_python2=False)
    speller = Speller(module, text, Facts([module], ROOT), target=7)
    return Editor(Source(text, module), speller, lambda name: False).apply(edits_of(module))


def edit(text, edits_of):
    return "".join(f"{line.text}\n" for line in edited_lines(text, edits_of))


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


def only(module, kind):
    return module.nodes(kind)[0]


def name(module, wanted):
    return module.names[wanted][0]


def argument_edit(module, *details, **more):
    return EditArgument(only(module, ast.Call), ("p", "q"), *details, **more)


def comment_on(statement, text):
    return Insert(statement, Line(None, comment=text), before=True)


SAMPLE = "from m import a, b\ndef f(x):\n    y = g(a.c, b) / x\n    z\n"
EVERY_KIND = [
    (lambda m: Replace(name(m, "z"), "w"), "    w\n"),
    (lambda m: Rename(only(m, ast.Attribute), "d"), "g(a.d, b)"),
    (lambda m: Rename(only(m, ast.FunctionDef), "h"), "def h(x)"),
    (lambda m: Rename(only(m, ast.arg), "u"), "def f(u)"),
    (lambda m: ReplaceOperator(only(m, ast.BinOp), "//"), ") // x"),
    (lambda m: argument_edit(m, "p", drop=True), "g(q=b)"),
    (lambda m: argument_edit(m, "q", keyword="r"), "g(a.c, r=b)"),
    (lambda m: argument_edit(m, "k", code="1"), "g(a.c, b, k=1)"),
    (lambda m: AddParameter(only(m, ast.FunctionDef), "k", "1"), "def f(x, k=1)"),
    (lambda m: ReplaceStatement(only(m, ast.Expr), ["u", "v"]), "x\n    u\n    v\n"),
    (lambda m: Insert(only(m, ast.Expr), "u"), "z\n    u\n"),
    (lambda m: Wrap([only(m, ast.Expr)], "u"), "with u:\n        z\n"),
    (lambda m: MoveImport(only(m, ast.alias), "n.a"), "from m import b\nfrom n import a\n"),
    (lambda m: MoveImport(only(m, ast.alias), None), "from m import b\n"),
    (lambda m: comment_on(only(m, ast.Expr), "# why"), "    # why\n    z\n"),
    (lambda m: Replace(name(m, "z"), Ref("math.e")), "import math\n"),
]


def test_the_table_holds_every_kind_of_edit():
    module = ParsedModule(ROOT / "main.py", ast.parse(SAMPLE), is_python2=False)
    assert {type(make(module)) for make, _ in EVERY_KIND} == set(typing.get_args(Edit))


@pytest.mark.parametrize(("make", "expected"), EVERY_KIND)
def test_libcst_writes_every_changed_line(make, expected, monkeypatch):
    assert expected in edit(SAMPLE, lambda module: [make(module)])

    # With this, each line that libcst generates ends in a mark, and no other line does.
    def marked_newline(node, state):
        if isinstance(state, concrete._Writer):
            state.add_token("#libcst")
        state.add_token("\n")

    monkeypatch.setattr(libcst.Newline, "_codegen_impl", marked_newline)
    lines = edit(SAMPLE, lambda module: [make(module)]).splitlines()
    unmarked = {line for line in lines if not line.endswith("#libcst")}
    assert unmarked < set(SAMPLE.splitlines()) or unmarked == set(SAMPLE.splitlines()) < set(lines)


GAPS = ["", " ", "   ", "\t", " \\\n  ", "\n", "\n\n      ", "  # é ( ' ,\n ", "\n# )\n\t"]
ATOMS = ["old", "old", "é", "'''(\n  #'''", "'a' \"b\"", "f'{x!r:>{n}},('", "0x_F", "1."]
EXPRESSIONS = ["(~@~)", "f(~@~,~k~=~@~,~)", "[~@~,~*(@)~]", "x[~@~:~,~@~]", "{~@~:~@~}"]
EXPRESSIONS += ["(~@~+~@~)", "(~(@)~.~a~)", "g(~@ for i in~(@)~)", "(~lambda~:~@~)"]
STATEMENTS = [
    "y  =  @  # note",
    "a ; y = @ ;b;",
    "if @ :  # note\n\n>a\n  # aside\nelif  @: b\nelse :\n>c = @",
    "try :\n>a\nexcept  (@) :\n>b\nfinally: @",
    "for i  in @ :\n>@\n   \n>b",
    "@~DECORATOR\ndef  h( p = @ ) :\n>'''doc\n'''\n>return  @",
    "y = 1 + \\\n  @",
]


def odd_program(rng):
    def filled(form, depth):
        def fill(match):
            if match[0] == "~":
                return rng.choice(GAPS)
            return filled(rng.choice(EXPRESSIONS), depth - 1) if depth else rng.choice(ATOMS)

        return re.sub("[~@]", fill, form)

    statements = []
    for form in rng.choices(STATEMENTS, k=4):
        outer = rng.choice(["", "", "  ", "\t"])
        form = form.replace("@~", "").replace(">", rng.choice([" ", "\t", "      "]))
        form = "if c:\n" * bool(outer) + textwrap.indent(form, outer)
        statements.append(rng.choice(["", "\f", "\n"]) + filled(form, rng.randrange(3)))
    return "\n".join(statements).replace("DECORATOR", "@ d(old)") + "\n"


@pytest.mark.parametrize("seed", range(60))
def test_odd_layouts_and_comments_survive(seed):
    text = odd_program(random.Random(seed))
    lines = edited_lines(text, lambda m: [Replace(n, "new") for n in m.names.get("old", ())])
    assert [line.text for line in lines] == text.replace("old", "new").split("\n")[:-1]
    assert [line.origin for line in lines] == list(range(1, text.count("\n") + 1))


@pytest.mark.parametrize("seed", range(30))
def test_a_block_round_odd_layouts_changes_only_indentation(seed):
    text = odd_program(random.Random(seed))
    edited = edit(text, lambda module: [Wrap(module.tree.body, "w")])
    (block,) = ast.parse(edited).body
    assert list(map(ast.dump, block.body)) == list(map(ast.dump, ast.parse(text).body))
    kept = [line.lstrip() for line in edited.split("\n") if line.lstrip() != "with w:"]
    assert kept == [line.lstrip() for line in text.split("\n")]


def test_new_lines_have_the_origin_of_their_statement():
    def edits(module):
        _, b, c = module.tree.body
        return [Wrap([b, c], "w"), Insert(c, "new", before=True)]

    lines = edited_lines("a\nb(1,\n  2)\n# why\nc\n", edits)
    assert [(line.text.strip(), line.origin) for line in lines] == [
        *[("a", 1), ("with w:", 2), ("b(1,", 2), ("2)", 3)],
        *[("# why", 4), ("new", 5), ("c", 5)],
    ]


@pytest.mark.parametrize(
    ("before", "kind", "after"),
    [
        ("def f():\n    return[a]\n", ast.List, "def f():\n    return(g([a]))\n"),
        ("x[a, 1]\n", ast.Tuple, "x[g((a, 1))]\n"),
        ("f(a for a in b)\n", ast.GeneratorExp, "f(g(a for a in b))\n"),
        ("f(a for a in\n  b)\n", ast.GeneratorExp, "f(g(a for a in\n    b))\n"),
        ("f((a for a in b), 1)\n", ast.GeneratorExp, "f(g(a for a in b), 1)\n"),
    ],
)
def test_an_expression_gets_the_parentheses_that_its_new_place_needs(before, kind, after):
    assert edit(before, lambda m: [Replace(only(m, kind), call_of("g", only(m, kind)))]) == after


@pytest.mark.parametrize(
    ("before", "dropped", "after"),
    [
        ("f(a,  # one\n  b)\n", "q", "f(a,  # one\n  )\n"),
        ("f(\n    a,\n    b,\n)\n", "q", "f(\n    a,\n)\n"),
        ("f(\n    a,\n    b,  # two\n)\n", "p", "f(\n    q=b,  # two\n)\n"),
        ("f( (a) , k = 1 )\n", "k", "f( (a) )\n"),
    ],
)
def test_an_argument_leaves_the_layout_of_its_list(before, dropped, after):
    assert edit(before, lambda module: [argument_edit(module, dropped, drop=True)]) == after


def test_only_the_header_of_a_block_is_given_to_libcst():
    block = "\n    (a): int = 1\nelse:\n    b\n"  # libcst cannot parse this.
    assert replace_old(f"if (old,\n    1):{block}", "newer") == f"if (newer,\n    1):{block}"


def test_comments_go_above_their_clauses():
    def comments(module):
        nodes = [*module.nodes(ast.If), only(module, ast.Try)]
        return [comment_on(node, f"# {node.lineno}") for node in nodes]

    edited = edit("if a:\n  try: b\n  finally: c\nelif d:\n  e\n", comments)
    assert edited == "# 1\nif a:\n  # 2\n  try: b\n  finally: c\n# 4\nelif d:\n  e\n"


def test_statements_that_share_a_line_are_edited_on_it():
    def edits(module):
        a, b, c = module.nodes(ast.Expr)
        return [Insert(a, "x"), ReplaceStatement(b, ["y", "z"]), ReplaceStatement(c)]

    assert edit("if p: a\nb ;c  # why\n", edits) == "if p: a; x\ny; z ;pass  # why\n"


def test_a_long_chain_is_edited():
    source = f"import chainer\nv = chainer.Variable(x)\ny = v.data{' + 1' * 900}\n"
    assert migrate(source, from_chainer=1).text == source.replace(".data", ".array")


@pytest.mark.parametrize("statement", ["y = v.data, " + "'a' " * 3100, "(y): int = v.data"])
def test_a_statement_beyond_libcst_costs_only_its_own_edit(statement):
    head = f"import chainer\nv = chainer.Variable(x)\n{statement}\n{statement}\n"
    migrated = migrate(f"{head}z = v.data\n", from_chainer=1)
    assert migrated.text == f"{head}z = v.array\n"
    manual = [each for each in migrated.findings if each.tier is Tier.MANUAL]
    assert [each.location.line for each in manual] == [3, 4]
    assert all(each.message.startswith("libcst cannot edit this statement") for each in manual)


def test_a_statement_beyond_libcst_that_needs_a_block_leaves_the_file_alone():
    source = "import chainer.functions as F\n(y): int = F.dropout(x, train=False)\n"
    with pytest.raises(SourceError, match=r"main\.py:2: libcst cannot edit .* left as it was"):
        migrate(source, from_chainer=1)


@pytest.mark.parametrize(("number", "owner"), [("3", "(3)"), ("-3", "(-3)"), ("3.5", "3.5")])
def test_a_number_can_take_an_attribute(number, owner):
    def edits(module):
        call = only(module, ast.Call)
        return [Replace(call, Code("{}.item()", call.args[0]))]

    assert edit(f"asscalar({number})\n", edits) == f"{owner}.item()\n"


def test_a_new_name_joins_a_plain_list_of_imports():
    edited = replace_old("from chainer import cuda, optimizers\nold\n", Ref("chainer.dataset.X"))
    assert edited == "from chainer import cuda, dataset, optimizers\ndataset.X\n"


def test_a_unit_too_deep_for_the_stack_is_refused():
    text = f"a\ny = old{' + 1' * 400}\n"
    with pytest.raises(Refusal, match="nested too deeply") as refusal:
        edit(text, lambda module: [Replace(name(module, "old"), "new")])
    assert refusal.value.line == 2


def test_libcst_is_imported_only_for_an_edit(tmp_path):
    script = "import sys, chainercompat.cli as c; c.main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", script, "migrate", "--from", "1", "--diff", str(tmp_path)]
    for body, is_edited in [("", False), ("chainer.Variable(x).data\n", True)]:
        (tmp_path / "main.py").write_text(f"import chainer\n{body}")
        modules = subprocess.run(command, capture_output=True, text=True).stdout.split()
        assert "chainercompat.cli" in modules
        assert ("libcst" in modules, "libcst.codemod" in modules) == (is_edited, False)
