"""The low-level planner: takes instructions and chooses actions."""
