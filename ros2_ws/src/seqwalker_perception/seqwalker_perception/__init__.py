"""The high-level planner: selects and encodes the current phrase, and labels the image."""
