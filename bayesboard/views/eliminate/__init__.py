"""The Eliminate page: variable elimination one variable at a time, in an order of the user's choosing."""
