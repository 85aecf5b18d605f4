"""The high-level planner: which phrase applies now, and what the camera shows."""
