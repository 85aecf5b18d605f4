"""The low-level planner: a learned policy, and the verification that corrects it."""
