"""The Sample page: each sampler, one draw at a time."""
