"""Acts when the program first imports a library, which it may have set up beforehand."""

from __future__ import absolute_import

import sys


def on_import(names, action):
    """`action` is called once, in place of the first import of any of `names`. It imports them."""
    if any(name in sys.modules for name in names):
        action()
    else:
        sys.meta_path.insert(0, _Hook(names, action))


class _Hook(object):
    """A finder and loader, in the protocols of Python 2 and of Python 3."""

    def __init__(self, names, action):
        self._names = names
        self._action = action

    def find_module(self, name, path=None):
        return self if name in self._names else None

    def load_module(self, name):
        sys.meta_path.remove(self)
        self._action()
        __import__(name)
        return sys.modules[name]

    def find_spec(self, name, path=None, target=None):
        if name not in self._names:
            return None
        from importlib.machinery import ModuleSpec

        return ModuleSpec(name, self)  # type: ignore[arg-type]

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        # The import gives whatever `sys.modules` holds afterwards.
        del sys.modules[module.__name__]
        self.load_module(module.__name__)
