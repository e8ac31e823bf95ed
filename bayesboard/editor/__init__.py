"""One user's document, with its undo, its view and the gestures that change them. Plain Python: any host can run it."""
