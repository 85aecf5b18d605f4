# The keep-out zones in force, on every floor.
std_msgs/Header header
Zone[] zones
