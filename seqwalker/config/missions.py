"""The `missions` settings."""

from seqwalker.config.settings import Settings


class MissionsConfig(Settings):
    """The queue, routines, history and battery."""
