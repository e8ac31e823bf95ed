"""What fits a sampler to a hard model: starts, blocks and guided proposals."""
