"""Drives a real base."""
