# Something on the map that has a name.
string name
geometry_msgs/Point position
# In order round the ground that it covers. Empty for a point.
geometry_msgs/Point[] outline
# The way that the robot is to face, at a named place.
float64[<=1] yaw_rad
