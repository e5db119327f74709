"""Names and code that a program finds at run time."""
