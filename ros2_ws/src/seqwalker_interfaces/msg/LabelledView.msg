# A frame that was mapped, with the recognised things that it shows.
# The image's stamp, and the map's frame.
std_msgs/Header header
# Where the robot stood.
geometry_msgs/Pose pose
# Upright, and cut to what depth covers.
uint8[] jpeg
LabelledBox[] boxes
