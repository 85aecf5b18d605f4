# How well the robot knows its pose.
string TRACKING="tracking"
string SEARCHING="searching"
# It has looked round, and recognised nothing.
string UNKNOWN_PLACE="unknown_place"

string state
# Of late, the share of the surfaces in view that are where the map has them. 0 while it is lost.
float64 confidence
# The name of the floor that it is on. A map's only floor needs none.
string floor
