"""The planner that needs no training: it searches the map for each task's place, and goes there."""
