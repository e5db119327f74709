"""A program that fails, and then cannot exit."""

from support.command import verify
from support.oracle import program


def test_a_thread_that_outlives_an_error_does_not_hold_up_the_verdict(tmp_path):
    source = program("""
        import threading
        threading.Thread(target=threading.Event().wait).start()
        open('missing.txt')
    """)
    verdict = verify(tmp_path, source)
    assert verdict["verdict"] == "crashed"
    assert verdict["summary"].endswith("failed, and then did not exit")
    assert "missing.txt" in verdict["failure"]["traceback"]
