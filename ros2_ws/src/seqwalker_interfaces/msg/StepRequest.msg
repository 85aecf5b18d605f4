# From the planner to perception. A request that is sent again is answered from a newer frame.
StepId id
builtin_interfaces/Time earliest_frame
# How sure the policy is that its phrase is finished.
float64 done_probability
# The last step was undone.
bool rewind
