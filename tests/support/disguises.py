"""Rewords a program without changing what it means: new comments, and new names for variables."""

import ast
import io
import re
import tokenize
from dataclasses import dataclass
from pathlib import Path

from chainercompat.migration import sources
from chainercompat.migration.inference.modules import BUILTINS

REMARKS = (
    "TODO: try pandas",
    "no unicode here, u'text' or from __future__ import unicode_literals, division",
    "the loss is volatile=True, train=False and use_cudnn=False",
    "import chainer; chainer.__version__ == '1.5'; from chainer import cuda",
    "needs python 2, or six.PY3 and sys.version_info",
    "print x / 2; xrange(n); d.iteritems(); sorted(vocab.keys())",
    "np.random.seed(0); random.shuffle(data); np.float, np.int",
    "with self.init_scope(): x.array; pickle.load(f); load_npz(path, model)",
    "import cupy, scipy, h5py, sklearn, matplotlib, PIL, cv2, chainercompat",
    "an open bracket ( [ {, a quote ' and a backslash \\",
)
SUGGESTIVE_NAMES = """
    loss cost_map sum_loss accuracy error xp numpy_ gpu device train test volatile is_train model
    net optimizer opt trainer updater params grad data x_data var variable batch size n index
    count shape vocab words text df frame rng seed PY2 version path mode dtype image label weights
""".split()  # noqa: SIM905


@dataclass
class Disguised:
    text: str
    new_names: dict
    lines: list  # For each line of `text`, the line of the original that it belongs to.


def disguise(files, rng, suggestive):
    """Each Python file of `files`, which maps names to text."""
    trees = {name: _parse(name, text) for name, text in files.items()}
    disguised = {}
    for name, tree in trees.items():
        others = [other for other in trees.values() if other is not tree]
        variables = sorted(_renamable(tree, others))
        rng.shuffle(variables)
        taken = set(re.findall(r"(?<![.\w])\w+", files[name]))
        offered = [word for word in SUGGESTIVE_NAMES if suggestive and word not in taken]
        rng.shuffle(offered)
        offered += [f"q{number}_" for number in range(len(variables))]
        disguised[name] = _reword(files[name], dict(zip(variables, offered)), rng)
    return disguised


def _parse(name, text):
    return sources.load(Path(name), text.encode()).tree


def _renamable(tree, others):
    """The variables that nothing reaches by name: no keyword, string, attribute or import."""
    nodes = list(ast.walk(tree))
    elsewhere = [node for other in others for node in ast.walk(other)]
    everywhere = nodes + elsewhere
    parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
    names = [node for node in nodes if isinstance(node, ast.Name)]
    variables = parameters | {node.id for node in names if isinstance(node.ctx, ast.Store)}
    if not any(isinstance(node, ast.alias) and node.name == "*" for node in nodes):
        variables |= {node.id for node in names}  # An example leaves some of them undefined.
    by_name = {node.arg for node in everywhere if isinstance(node, ast.keyword)}
    by_name |= {node.value for node in everywhere if isinstance(node, ast.Constant)}
    fixed = {"self", *BUILTINS, *(parameters & by_name)}
    fixed |= _assigned_in(tree) & {word for node in elsewhere for word in _words(node)}
    for node in nodes:
        if isinstance(node, ast.ClassDef):
            fixed |= _assigned_in(node)
        if isinstance(node, (ast.ClassDef, ast.FunctionDef, ast.ExceptHandler)):
            fixed.add(node.name)
        elif isinstance(node, ast.alias):
            fixed |= {node.asname, *node.name.split(".")}
        elif isinstance(node, ast.ImportFrom):
            fixed |= set((node.module or "").split("."))
        elif isinstance(node, ast.JoinedStr):
            fixed |= {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
    return {name for name in variables - fixed if not name.startswith("__")}


def _words(node):
    return [getattr(node, field, None) for field in ("id", "attr", "name")]


def _assigned_in(block):
    """The variables of a module or a class, without those of its functions."""
    found = set()
    for node in ast.iter_child_nodes(block):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            found.add(node.id)
        elif not isinstance(node, ast.FunctionDef):
            found |= _assigned_in(node)
    return found


def _reword(text, new_names, rng):
    """By tokens, since the text may be Python 2."""
    rows = text.split("\n")
    tokens = list(tokenize.generate_tokens(io.StringIO(text).readline))
    keywords = set(_keywords_of_calls(tokens))
    above = {}
    for before, token in reversed(list(zip(tokens, tokens[1:]))):
        (line, start), (_, end) = token.start, token.end
        if token.string in new_names and before.string != "." and token not in keywords:
            row = rows[line - 1]
            rows[line - 1] = row[:start] + new_names[token.string] + row[end:]
        elif token.string == "\n" and before.type != tokenize.COMMENT and rng.random() < 0.3:
            if rng.random() < 0.5:
                rows[line - 1] += f"  # {rng.choice(REMARKS)}"
            else:
                above[line + 1] = f"# {rng.choice(REMARKS)}"
    if tokens[0].string in new_names:
        rows[0] = rows[0].replace(tokens[0].string, new_names[tokens[0].string], 1)
    above[len(rows)] = "\n".join(f"# {remark}" for remark in REMARKS)
    reworded, lines = [], []
    for number, row in enumerate(rows, start=1):
        indent = re.match(r"\s*", row)[0]
        added = [indent + remark for remark in above.get(number, "").splitlines()]
        reworded += [*added, row]
        lines += [number] * (len(added) + 1)
    return Disguised("\n".join(reworded), new_names, lines)


def _keywords_of_calls(tokens):
    """The `name` of each `f(name=..)`, but not of `def f(name=..)` or `lambda name=..: ..`."""
    in_call = [False]
    for index, token in enumerate(tokens[:-1]):
        if token.string in ("(", "[", "{"):
            in_call.append(tokens[index - 2].string != "def")
        elif token.string == "lambda":
            in_call.append(None)
        elif token.string in (")", "]", "}") or (token.string == ":" and in_call[-1] is None):
            in_call.pop()
        elif in_call[-1] and tokens[index + 1].string == "=":
            yield token
