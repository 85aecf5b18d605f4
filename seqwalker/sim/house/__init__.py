"""Seeded houses: a floor plan, its furniture, and their mesh."""
