"""Code that Python 3 reads, but to which it gives another meaning than Python 2 did."""
