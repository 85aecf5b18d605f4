"""The `language` settings."""

from seqwalker.config.settings import Settings


class LanguageConfig(Settings):
    """What reads instructions."""
