"""Which writes reach a read."""

import ast
import contextlib
import random

import pytest

from chainercompat.migration.queries import definitions
from support.queries import analysed, probed

ORIGINS = {
    "x = 1\nx = 2\nprobe(x)\nx = 3": "2",
    "x = 1\nif c: x = 2\nprobe(x)": "1 2",
    "x = 1\nif c: x = 2\nelse: x = 3\nprobe(x)": "2 3",
    "x = 1\nif c: x = 2\nelse: probe(x)": "1",
    "x = 1\nwhile c:\n probe(x)\n x = 2": "1 2",
    "x = 1\nwhile True:\n x = 2\n break\nprobe(x)": "2",
    "def f(c):\n x = 1\n if c:\n  x = 2\n  return\n probe(x)": "1",
    "x = 1\ntry:\n x = 2\n f()\n x = 3\nexcept E:\n x = 4\nprobe(x)": "3 4",
    "x = 1\nx += 2\nprobe(x)": "1 x",
    "def f(x):\n if x: x = 1\n probe(x)": "1 x",
    "def f(x):\n x = 1\n probe(x)": "1",
    "x = 1\ndef f(): probe(x)\nx = 2": "1 2",
    "def f():\n global x\n x = 2\nx = 1\nf()\nprobe(x)": "1 2",
    "x = 1\n[x for x in y]\nprobe(x)": "1",
    "x, y = 1, 2\nx, y = y, x\nprobe(x)": "2",
    "def f(): return 1, 2\nx, y = f()\nprobe(y)": "2",
    "x = 1\nwith f as x: probe(x)": "f",
    "d[k] = 1\nd[k] = 2\nprobe(d[k])": "2",
    "if c: d[k] = 1\nprobe(d[k])": "1 d[k]",
    "class A:\n def f(s): s.x = 1\n def g(s): probe(s.x)\nclass B:\n def f(s): s.x = 2": "1",
    "class A:\n def f(s): s.x = 1\n def g(s):\n  s.x = 2\n  probe(s.x)": "2",
    "class A:\n def f(s): s.x = 1\n def g(s):\n  s.x = 2\n  s.f()\n  probe(s.x)": "1 2",
    "from other import size\nprobe(size)": "7",
    "import other\nprobe(other.size)": "7",
}


@pytest.mark.parametrize(("source", "expected"), ORIGINS.items())
def test_origins(source, expected):
    file = analysed(source, other="size = 7")
    found = definitions.origins(probed(file), file)
    assert sorted(ast.unparse(node) for node, _ in found) == expected.split()


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("probe(x); x = i", True),
        ("x = i; probe(x)", False),
        ("if i: x = i\n probe(x)", True),
        ("probe(x)", False),
        ("probe(i); i = 2", False),
        ("probe(s.x); s.x = i", True),
    ],
)
def test_what_a_loop_carries(body, expected):
    file = analysed(f"x = 0\nfor i in items:\n {body}")
    assert definitions.is_loop_carried(probed(file), file.nodes(ast.For)[0], file) is expected


def _random_block(generator, depth, in_loop):
    lines = []
    for _ in range(generator.randint(1, 3)):
        kinds = ["x = line()", "see(x)"] * 2 + ["if flip(): raise KeyError"]
        kinds += ["break", "continue"] * in_loop
        kinds += ["if flip():/else:", "while flip():/else:", "for _ in turns():"] * depth
        kinds += ["try:/except KeyError:", "try:/finally:"] * depth
        for index, header in enumerate(generator.choice(kinds).split("/")):
            lines.append(header)
            if header.endswith(":"):
                loops = in_loop or (index == 0 and header.startswith(("while", "for")))
                lines += [f" {line}" for line in _random_block(generator, depth - 1, loops)]
    return lines


@pytest.mark.parametrize("seed", range(40))
def test_every_write_that_a_run_sees_is_a_reaching_definition(seed):
    generator = random.Random(seed)
    lines = ["x = line()", *_random_block(generator, 3, False), "see(x)"]
    source = "\n".join(
        line.replace("line()", str(number)).replace("see(", f"see({number}, ")
        for number, line in enumerate(lines, 1)
    )
    seen = set()
    names = {
        "see": lambda line, written: seen.add((line, written)),
        "flip": lambda: generator.random() < 0.4,
        "turns": lambda: range(generator.randint(0, 2)),
    }
    code = compile(source, "main.py", "exec")
    for _ in range(50):
        with contextlib.suppress(KeyError):
            exec(code, dict(names))
    file = analysed(source)
    writes = [name for name in file.names("x") if isinstance(name.ctx, ast.Store)]
    found = {(read.lineno, it.lineno) for it in writes for read in definitions.reads(it, file)}
    assert seen <= found
