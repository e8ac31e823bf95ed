"""The set-up of Learn's Tables tab."""
