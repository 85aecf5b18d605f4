# From mapping to the planner.
builtin_interfaces/Time frame
StepId id
# Where the robot stands, or will come to rest.
geometry_msgs/Pose pose
# The learned agent's LocalMap, or the grounded agent's Survey.
Packed map
