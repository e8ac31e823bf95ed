"""The planning lesson: a topic a file, and the room that they share."""
