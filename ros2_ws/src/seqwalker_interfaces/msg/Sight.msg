# From perception to mapping: the frame that it chose, and what is in it.
builtin_interfaces/Time frame
StepId id
# A Sight: labels and embeddings. None where the grounded agent asked for no vision pass.
Packed sight
# The grounded agent's LookRequest, and the Lexicon for its landmarks.
Packed request
Packed lexicon
# As in MotionResult.
geometry_msgs/Pose[<=1] resting_at
# The image was turned counter-clockwise by so many quarters, to stand upright.
uint8 quarter_turns
