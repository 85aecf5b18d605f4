"""The `verification` settings."""

from pydantic import NonNegativeInt, PositiveFloat, PositiveInt

from seqwalker.config.settings import NonNegative, Settings


class VerificationConfig(Settings):
    """Exploration and verification (the paper's EaV). All but the first two are Algorithm 1's."""

    landmarks: bool = True
    """Whether a route's landmarks are checked where the policy stops, and mistakes undone."""
    other_ways: NonNegativeInt = 2
    """How many other ways the robot may go back and try, for a landmark that is not there."""
    order_term: bool = False
    """Whether the check asks that a newly selected phrase is the next in order."""
    similarity_term: bool = False
    """Whether the check asks that the next phrase's cosine with the image reaches the threshold."""
    adaptive: bool = True
    """Whether the threshold adapts, by `decay`, `fall` and `rise`."""
    scale: PositiveFloat = 0.4
    """Multiplies the threshold, whose numbers are for the paper's CLIP, to suit another model."""
    initial: float = 0.30
    """The similarity threshold at the start: the paper's delta-zero."""
    minimum: float = 0.05
    """The lowest that the threshold goes."""
    decay: NonNegative = 0.01
    """The threshold falls by this much every `decay_every` actions."""
    decay_every: PositiveInt = 10
    """Actions between two decays."""
    fall: NonNegative = 0.05
    """The threshold falls by this much after a failed check."""
    rise: NonNegative = 0.03
    """The threshold rises by this much after a passed check."""
    retries_per_place: PositiveInt = 1
    """How often the robot may turn back at one place."""
    place_m: PositiveFloat = 0.5
    """Positions within this distance are one place."""

    @property
    def has_terms(self) -> bool:
        """Whether Algorithm 1 runs."""
        return self.order_term or self.similarity_term
