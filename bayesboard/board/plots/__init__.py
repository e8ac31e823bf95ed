"""What the lessons' plots are made of. Only the lessons import this, so only they pay for SciPy."""
