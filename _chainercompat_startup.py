"""Loaded by chainercompat.pth in every Python, so it imports nothing until Chainer is wanted."""

import sys


class WaitForChainer:
    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> None:
        if name in ("chainer", "onnx_chainer"):
            from chainercompat import repairs

            repairs.install()


sys.meta_path.insert(0, WaitForChainer)
