"""The set-up of Learn's Cases tab."""
