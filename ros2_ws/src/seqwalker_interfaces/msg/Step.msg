# One finished step, as in run.json.
StepId id
# Where it began.
geometry_msgs/Pose pose
string action
# -1 where the whole instruction was used.
int32 phrase
# explore or verify.
string mode
bool collided
# From the request to the decision.
float64 seconds
