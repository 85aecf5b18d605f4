"""Read an instruction as ordered tasks, for the grounded agent."""
