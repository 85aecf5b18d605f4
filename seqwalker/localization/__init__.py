"""Localization: keeps the robot's pose true to its map, and finds it again when it is lost."""
