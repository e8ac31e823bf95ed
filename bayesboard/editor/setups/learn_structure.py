"""The set-up of Learn's Structure tab."""
