from support.migration import migrate

FILES = {
    "main.py": "import chainer\nfrom kit import count\ncount(chainer.Variable(x))\n",
    "kit/__init__.py": "from kit import sizes\ncount = sizes.count\n",
    "kit/sizes.py": "def count(x):\n    return x.data.size\n",
}


def test_a_package_may_import_its_modules_by_its_own_name():
    assert "x.array.size" in migrate(FILES, from_chainer=1).files["kit/sizes.py"]
