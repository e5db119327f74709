"""What a Variable means to Python, and what backward leaves behind."""
