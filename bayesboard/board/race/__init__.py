"""Methods racing beside the exact answer."""
