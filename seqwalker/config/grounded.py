"""The `grounded` settings."""

from pydantic import PositiveFloat, PositiveInt

from seqwalker.config.settings import NonNegative, Pixels, Settings


class GroundedConfig(Settings):
    """Path planning, and the search for landmarks in the map."""

    depth_columns: Pixels = 112
    """Depth columns for path planning: more than `map.depth_columns`, to catch the legs of chairs.
    """
    margin_m: NonNegative = 0.07
    """The room that a path keeps around the robot, unless its way is through a tighter gap."""
    inflation_m: PositiveFloat = 0.25
    """The costmap's inflation beyond that, which a path keeps out of wherever there is room."""
    reach_m: PositiveFloat = 1.2
    """The goal tolerance, from where a thing matches best. Its edge is often 0.3 m nearer."""
    pass_m: PositiveFloat = 1.35
    """The goal tolerance of each stop before the last."""
    search_m: PositiveFloat = 3.2
    """Ground counts as searched once seen from this near. Further off, a bin is under a patch."""
    thorough_m: PositiveFloat = 1.7
    """A thorough search also sees the ground beside every wall and thing from this near."""
    look_every_m: PositiveFloat = 0.7
    """A view is embedded after the robot has moved this far, or turned `look_every_deg`."""
    look_every_deg: PositiveFloat = 40.0
    """Views that differ by less than this and `look_every_m` are not worth another vision pass."""
    patience_steps: PositiveInt = 340
    """Over this many steps, the score that a search needs falls from `lookup.sure` to its least."""
    inspection_s: NonNegative = 250.0
    """With the floor searched, the robot spends this long on surfaces that it has not yet faced."""
    waypoint_s: PositiveFloat = 60.0
    """A landmark that a route only passes is searched for this long, and then skipped."""
    task_limit_s: PositiveFloat = 1500.0
    """Each task's time limit: enough to search a large house. Exploring has three times this."""
