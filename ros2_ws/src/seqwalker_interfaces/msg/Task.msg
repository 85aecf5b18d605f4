# One thing to do. Each Landmark[] holds its landmarks' anchors too, as Landmark.msg tells.
# As people are shown it.
string text
# Such as go to, turn, wait, ask or dock, or the verb of a user's own skill.
string verb
# Which of the instruction's phrases asked for it.
uint32 phrase
Landmark[] landmark
# The place is the gap between the landmark and this.
Landmark[] between
# Positive is to the left.
float64 turn_deg
float64[<=1] distance_m
# A route's phrases, or what a user's skill matched.
string[] words
# A pose, or an x and a y, in the map.
geometry_msgs/Pose[<=1] pose
float64[<=2] point
# A small thing to look for at the landmark.
Landmark[] sought
# How long to wait.
float64 seconds
Question[<=1] question
# It is done only if the answer to the latest question was this.
bool[<=1] only_if
# What to keep off or out of meanwhile.
Landmark[] avoid
# These will do as well as the landmark.
Landmark[] otherwise
# Visit every match of the landmark.
bool each
