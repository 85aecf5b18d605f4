# An instruction as it was read.
string[] phrases
Task[] tasks
# What was asked and cannot be done, each as a sentence.
string[] declined
# When to do it, if not now.
Schedule[<=1] schedule
# The tasks begin again after the last, until the robot is stopped.
bool endless
