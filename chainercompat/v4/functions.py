"""The Function classes of Chainer 4, for code that keeps such an object or derives from one."""

from chainercompat.v2.function_classes import function_classes
from chainercompat.v4 import TABLE

globals().update(function_classes(TABLE, __name__))
