"""The error that ends a command with a message and exit status 2."""


class ToolError(Exception):
    """The tool could not do its job. The message names the cause and, if there is one, the cure."""


def explain(error: OSError) -> str:
    """The path and the cause, without Python's `[Errno 13]`."""
    cause = error.strerror or str(error)
    return f"{error.filename}: {cause}" if error.filename else cause
