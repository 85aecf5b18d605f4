# From mapping to the planner. The header has the image's stamp, and the map's frame.
std_msgs/Header header
StepId id
# Where the robot stands or will come to rest: in the map, and by odometry alone.
geometry_msgs/Pose pose
geometry_msgs/Pose odometry
# The depth image's time.
float64 time_s
# Each of these comes if the request needed it.
FloorPlan[<=1] plan
Matches[] matches
LocalMap[<=1] local_map
# Why a name, a correction or a zone could not be kept, if it could not.
string naming_problem
# The keyframes that the detector should look through next, and what it found in the last ones.
StoredView[] views
Sighting[] sightings
# The inventory.
string[] rooms
string[] things
# The keep-out zones of the robot's floor.
Zone[] zones
# While the robot is lost, all the rest is of a scratch map of what it has seen since.
Fix fix
