"""The set-up of Learn's Test tab."""
