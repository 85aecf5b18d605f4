"""Imitation learning: teacher forcing, then DAgger."""
