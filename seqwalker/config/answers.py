"""The `answers` settings."""

from seqwalker.config.settings import Settings


class AnswersConfig(Settings):
    """How questions about the home are answered."""
