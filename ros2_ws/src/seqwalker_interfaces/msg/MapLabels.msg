# What the map of the robot's floor holds, by name.
std_msgs/Header header
# As the robot has recognised them.
MapLabel[] rooms
MapLabel[] things
# As users have named them.
MapLabel[] places
# Where users have said that a thing is not.
MapLabel[] corrections
# Which of the places is the dock, if any.
string dock
