"""Work is kept in the user's browser and travels in links. The server stores nothing."""
