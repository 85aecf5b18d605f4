"""Publishes a simulator as a robot's topics."""
