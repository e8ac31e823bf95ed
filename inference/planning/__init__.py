"""Spatial planning: ways to find a robot's path across a room."""
