import textwrap

import pytest

from support.oracle import program, run_script


@pytest.fixture
def run_here(tmp_path):
    """Runs programs in one folder, so that each finds the files that the last one saved."""

    def run_here(stack, *parts):
        script = tmp_path / "main.py"
        body = "\n".join(map(textwrap.dedent, parts))
        script.write_text("# coding: utf-8\n" + program(body), encoding="utf-8")
        return run_script(stack, script)

    return run_here
