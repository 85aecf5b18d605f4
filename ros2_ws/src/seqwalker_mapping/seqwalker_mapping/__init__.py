"""Builds the occupancy and semantic maps."""
