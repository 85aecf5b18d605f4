# From perception to mapping: the frame that it chose, and its labels.
builtin_interfaces/Time frame
StepId id
# mono8. It covers the whole camera image, at any resolution.
sensor_msgs/Image labels
