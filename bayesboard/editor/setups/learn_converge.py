"""The set-up of Learn's Converge tab."""
