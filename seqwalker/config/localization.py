"""The `localization` settings."""

from seqwalker.config.settings import Settings


class LocalizationConfig(Settings):
    """How the robot keeps its pose true to the map."""

    enabled: bool = True
    """Whether to check and correct poses by depth. It needs predicted labels."""
    look_at_launch: bool = True
    """Whether a robot that starts lost looks round at once, and not at its first instruction."""
