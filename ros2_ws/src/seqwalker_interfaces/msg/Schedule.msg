# When to carry out an instruction, on the robot's local clock.
# Times of day, in seconds after midnight.
float64[] at_s
# A delay from now.
float64 after_s
# 1 for tomorrow.
int32 days_ahead
# The days on which it may come, from 0 for Monday. If empty, any.
int32[] weekdays
# Between repeats. With 0, it comes once.
float64 every_s
