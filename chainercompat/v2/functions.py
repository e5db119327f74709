"""The Function classes of Chainer 2, for code that keeps such an object or derives from one."""

from chainercompat.v2 import TABLE
from chainercompat.v2.function_classes import function_classes

globals().update(function_classes(TABLE, __name__))
