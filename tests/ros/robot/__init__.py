"""The robot's graph, against the bridge's velocity mode."""
