"""Functions and Function classes whose behaviour changed, and the project's own Functions."""
