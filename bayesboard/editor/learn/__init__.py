"""The cases that a tab holds, and what is made of them."""
