# One finished step, as in run.json.
int32 NO_INDEX=-1

# The stamp of the image that it was decided on, and the map's frame.
std_msgs/Header header
StepId id
# Where it began.
geometry_msgs/Pose pose
string action
# NO_INDEX where the whole instruction was used.
int32 phrase
# NO_INDEX for a policy that reads sentences.
int32 task
# explore or verify.
string mode
bool collided
# Why a base cut the motion short.
string cause
# From the request to the decision.
float64 seconds
# How long the robot then stands still, to wait.
float64 rest_s
# As in Status. The id above has another one after a pause, or a turn in the queue.
uint64 instruction_id
