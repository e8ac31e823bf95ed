"""What the continuous lessons are made of. Only their pages import this, so only they pay for SciPy."""
