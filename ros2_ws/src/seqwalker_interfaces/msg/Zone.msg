# A keep-out zone: a polygon of floor that no part of the robot may enter.
# Several polygons may share a name, as two rugs do.
string name
# In the map's frame, in order round the polygon. Each z is 0.
geometry_msgs/Point[] corners
# The height of the floor that it is on.
float64 floor_m
# It is saved in the map. Otherwise it holds only for the instruction in hand.
bool lasting
