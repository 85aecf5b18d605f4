# From the planner to perception. A request that is sent again is answered from a newer frame.
StepId id
builtin_interfaces/Time earliest_frame
# The learned agent's StepRequest, or the grounded agent's LookRequest.
Packed request
# As in MotionResult.
geometry_msgs/Pose[<=1] resting_at
