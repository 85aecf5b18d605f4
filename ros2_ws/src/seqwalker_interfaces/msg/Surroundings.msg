# From mapping to the planner.
builtin_interfaces/Time frame
StepId id
geometry_msgs/Pose pose
# The learned agent's LocalMap, or the grounded agent's Survey.
Packed map
