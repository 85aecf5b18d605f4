"""Seeded episodes in generated houses, with instructions that are true of their routes."""
