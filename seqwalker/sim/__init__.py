"""Simulators and the scenes that they show. Nothing that runs on a robot imports this."""
