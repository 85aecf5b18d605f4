# Any setting of seqwalker/config.py is a parameter under its dotted name. Put those under /**,
# since the nodes must agree on them. For example:
#     robot.radius_m: 0.22
/**:
  ros__parameters:
    config: default

/**/mapping:
  ros__parameters:
    # The frame of the odometry, and so of the map.
    frame: map

/**/planner:
  ros__parameters:
    # A step that takes longer ends the instruction. The first step also encodes the text.
    step_timeout_s: 60.0
