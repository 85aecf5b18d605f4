# What a skill needs of perception and mapping for its next step.
# A vision pass.
bool look
bool floor_plan
# To find in the map.
Landmark[] landmarks
# To select a phrase of, and to crop the map for.
RouteProgress[<=1] route
# For the place where the robot stands.
string name
# The pose at which the robot ran into something that it had not seen.
geometry_msgs/Pose[<=1] bump
# One of the landmarks, with its anchors, to look for in keyframes. The next four say more about it.
Landmark[] detect
# Offer keyframes in which the map scores something over this.
float64 recall
# Offer the newest keyframe instead, for a look at these N x 3 points.
Tensor[<=1] aim
# For the detector to look through.
StoredView[] views
# It is no longer at these N x 3 points.
Tensor[<=1] gone
# One of the landmarks: a user says that the match beside the robot is not it.
Landmark[] deny
# List the map's rooms and things.
bool inventory
# For the vision-language model to answer about the frame.
string question
# Some of the landmarks: keep the robot off whatever matches these.
Landmark[] avoid
# One more of the landmarks to keep off, with its anchors, and whether its zones are now to last.
Landmark[] outline
bool keep_outline
# Lift the lasting zones of these names.
string[] allow
# Hand back the frame's picture.
bool photo
# One of the landmarks, with its anchors: give its places photos, and give all its sightings.
Landmark[] show
# List only the things near these N x 2 points.
Tensor[<=1] around
# Place a lost robot now or not at all, and whether one that cannot be placed begins a new floor.
bool give_up
bool new_floor
