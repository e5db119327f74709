"""Built-in links whose constructors, defaults or formulas changed."""
