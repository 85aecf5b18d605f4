# The map's answer for one landmark.
Candidate[] places
# N x (x, y, value): from 0 to 1, how much the views of each area suggest the landmark.
Tensor value_map
# The name of another floor whose map has it, if this one's does not.
string elsewhere
