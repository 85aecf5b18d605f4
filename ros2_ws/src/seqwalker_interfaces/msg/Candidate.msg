# A candidate place for a landmark, as the planner weighs it. The scores are as in Place.
# N x 3, the best first.
Tensor points
float64 score
float64 ranking_score
float64 misfit
bool named
# The way that the robot faced, at a named place.
float64[<=1] yaw_rad
string room
# The best, if the detector has looked at it.
Sighting[<=1] sighting
# If it was to be shown: when a keyframe last showed it, and a picture with it boxed.
float64[<=1] seen_s
uint8[] jpeg
