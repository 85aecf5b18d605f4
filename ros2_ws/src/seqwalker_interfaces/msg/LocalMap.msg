# From mapping to the planner.
builtin_interfaces/Time frame
StepId id
geometry_msgs/Pose pose
# Crops x (occupancy, label) x side x side.
uint8[] crops
uint32 side
bool blocked_ahead
