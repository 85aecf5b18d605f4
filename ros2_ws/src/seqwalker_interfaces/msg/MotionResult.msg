# How a motion ended. Frames from this time on show the robot at rest.
builtin_interfaces/Time ended
StepId id
bool collided
