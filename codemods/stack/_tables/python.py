"""Python 3's own library. What Python 2 named otherwise is in the topic `python2`."""

import ast

from chainercompat.migration.api.libraries import PYTHON
from chainercompat.migration.inference.definitions import Instance
from chainercompat.migration.queries.functions import receiver_at
from chainercompat.migration.rules import Call

from .._rows import Function, Method, MethodRenamed, Removed, Rewritten, Row, moved

_ABSTRACT_CLASSES = """
    Callable Container Generator Hashable ItemsView Iterable Iterator KeysView Mapping MappingView
    MutableMapping MutableSequence MutableSet Sequence Set Sized ValuesView
"""
_ASSERTIONS = {
    "assertEquals": "assertEqual",
    "assertNotEquals": "assertNotEqual",
    "assertAlmostEquals": "assertAlmostEqual",
    "assertRaisesRegexp": "assertRaisesRegex",
    "assertRegexpMatches": "assertRegex",
    "assert_": "assertTrue",
}
_CASE = "unittest.TestCase"
_ELEMENT = "xml.etree.ElementTree.Element"


def _is_on_own_object(call: Call) -> bool:
    assert isinstance(call.node.func, ast.Attribute)
    owner, file = call.node.func.value, call.file
    is_self = isinstance(owner, ast.Name) and owner.id == receiver_at(call.node, file)
    return is_self or any(isinstance(value, Instance) for value in file.values(owner))


ROWS: list[Row] = [
    MethodRenamed(
        PYTHON["3.2"], Method(_CASE, "assertItemsEqual"), "assertCountEqual", _is_on_own_object
    ),
    *moved(PYTHON["3.8"], "time", "clock:process_time", "time"),
    *moved(PYTHON["3.8"], "cgi", "parse_qs parse_qsl", "urllib.parse"),
    Rewritten(
        PYTHON["3.8"],
        Function("cgi", "escape", "s, quote"),
        "{@html.escape}({s}, quote={quote:False})",
    ),
    *moved(PYTHON["3.9"], "base64", "encodestring:encodebytes decodestring:decodebytes", "base64"),
    *moved(PYTHON["3.9"], "fractions", "gcd", "math"),
    MethodRenamed(PYTHON["3.9"], Method("threading.Thread", "isAlive"), "is_alive"),
    MethodRenamed(PYTHON["3.9"], Method(_ELEMENT, "getiterator"), "iter"),
    Rewritten(PYTHON["3.9"], Method(_ELEMENT, "getchildren"), "{@builtins.list}({self})"),
    *moved(PYTHON["3.10"], "collections", _ABSTRACT_CLASSES, "collections.abc"),
    *moved(PYTHON["3.12"], "configparser", "SafeConfigParser:ConfigParser", "configparser"),
    *moved(PYTHON["3.12"], "imp", "new_module:ModuleType", "types"),
    *moved(PYTHON["3.12"], "imp", "reload", "importlib"),
    MethodRenamed(PYTHON["3.12"], Method("configparser.ConfigParser", "readfp"), "read_file"),
    *(
        MethodRenamed(PYTHON["3.12"], Method(_CASE, old), new, _is_on_own_object)
        for old, new in _ASSERTIONS.items()
    ),
    Removed(PYTHON["3.12"], "imp", "`importlib`"),
    Removed(PYTHON["3.12"], "asyncore", "`asyncio`"),
    Removed(PYTHON["3.12"], "asynchat", "`asyncio`"),
    # It came with setuptools, which environments no longer get.
    Removed(PYTHON["3.12"], "pkg_resources", "`importlib.metadata` and `importlib.resources`"),
    *moved(PYTHON["3.13"], "pipes", "quote", "shlex"),
    Removed(PYTHON["3.13"], "pipes", "`subprocess`"),
    Removed(PYTHON["3.13"], "cgi", "`urllib.parse` and `email.message`"),
    Removed(PYTHON["3.13"], "cgitb", "`traceback`"),
    Removed(PYTHON["3.13"], "imghdr", "`PIL.Image.open(path).format`"),
    Removed(PYTHON["3.13"], "audioop", "the package `audioop-lts`"),
]
