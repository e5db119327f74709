"""How links and parameters are registered, and how their arrays are named."""
