# What became of one task.
string task
# done, unsure, not_found, blocked, unfinished or skipped.
string status
string reason
# Where in the map the robot stood when the task ended. Empty if it never began.
geometry_msgs/Pose[<=1] pose
# If the task led to a place: the kind of room that it seems to be in, and its x, y and z.
string room
float64[<=3] position
# From 0 to 1, that the place is what was asked for.
float64[<=1] confidence
# A photo from where the robot stopped, with the thing boxed. Left out on the status topic.
uint8[] jpeg
# To the task's question, if it had one, as a sentence.
string answer
