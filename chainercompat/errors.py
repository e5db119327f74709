"""The error that ends a command with a message and exit status 2."""


class ToolError(Exception):
    """The tool could not do its job. The message names the cause and, if there is one, the cure."""
